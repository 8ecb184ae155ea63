/* libFuzzer's target for replayed requests and URLs. Nothing in them may break out of its place. */
#include "experiment/replay.h"
#include "experiment/secrets.h"
#include "load/url.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check(const struct request *request)
{
    struct error err;
    if (!method_check(request->method, &err) || *request->target != '/' ||
        strpbrk(request->target, " \r\n"))
        abort();
    list_each (header, &request->headers)
        if (!header_check(*header, &err))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct script script = {0};
    struct draft draft = {.text.arena = &arena};
    struct request model = {"GET", "/", .body = {"", 0}};
    struct error err;
    struct url url;
    const char *text = text_copy(&arena, (const char *)bytes, size);
    struct key *key = list_push(&arena, &script.keys);
    *key = (struct key){.name = "k", .ranks = zipf_make(1, 1)};
    strings_add(&arena, &key->values, text);

    int fd = memfd_create("replay", 0);
    if (write(fd, bytes, size) == (ssize_t)size &&
        replay_read(&script, &model, text_format(&arena, "/proc/self/fd/%d", fd),
                    &(struct observer){.arena = &arena}, &arena, &err))
        for (size_t i = 0; i < script.requests.count; i++)
            check(script_request(&script, i, &draft));
    close(fd);
    secrets_hide_in_url(text, &arena);
    if (url_parse(&url, text, &arena, &err)) {
        check(&(struct request){.method = "GET", .target = url.target});
        url_basic_authorization(url.userinfo ? url.userinfo : "", &arena);
    }
    arena_release(&arena);
    return 0;
}
