/* libFuzzer's target for HTTP/1.1 responses. However the bytes are cut, they must mean the same. */
#include "load/response.h"

#include <stdlib.h>
#include <sys/param.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static size_t feed(struct response *response, const uint8_t *bytes, size_t size, size_t piece)
{
    size_t used = 0;
    response_begin(response, size % 7 == 0);
    while (used < size && response->part != PART_DONE)
        used += response_feed(response, (const char *)bytes + used, MIN(piece, size - used));
    return used;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct response whole, cut;
    size_t used = feed(&whole, bytes, size, size);
    for (size_t piece = 1; piece < 200; piece += 3 * piece + 1) {
        size_t also_used = feed(&cut, bytes, size, piece);
        if (response_fault(&cut) != response_fault(&whole) ||
            (!whole.fault && !cut.fault && (also_used != used || cut.closes != whole.closes)))
            abort();
    }
    return 0;
}
