/* OpenSSL, on sockets that do not block. */
#pragma once

#include "load/generator.h"

#include <openssl/types.h>
#include <sys/types.h>

/* NULL on failure. */
SSL_CTX *tls_open(const struct load_spec *spec, struct error *err);
void tls_close(SSL_CTX *context);

SSL *tls_begin(SSL_CTX *context, int fd, const char *host);
/* It may be NULL. */
void tls_end(SSL *tls);

/* All zero once it is done. */
struct handshake {
    uint32_t awaited; /* the event of epoll that lets it go on */
    enum fault fault;
    const char *reason;
};

struct handshake tls_shake_hands(SSL *tls, bool needs_http2);

/* As recv and send. A fault of TLS itself is EPROTO. */
ssize_t tls_read(SSL *tls, char *bytes, size_t size);
ssize_t tls_write(SSL *tls, const char *bytes, size_t size);
/* Whether it has taken more from the socket than has been read. */
bool tls_has_more(const SSL *tls);
