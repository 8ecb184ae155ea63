#include "load/tls.h"

#include <limits.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>

SSL_CTX *tls_open(const struct load_spec *spec, struct error *err)
{
    SSL_CTX *context = SSL_CTX_new(TLS_client_method());
    const char *offer = spec->is_http2 ? "\2h2" : "\10http/1.1";
    if (!context) {
        error_set(err, "cannot start OpenSSL");
        return NULL;
    }
    SSL_CTX_set_mode(context, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
    /* HTTP's own framing tells whether a reply was whole. */
    SSL_CTX_set_options(context, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_read_ahead(context, 1);
    SSL_CTX_set_alpn_protos(context, (const unsigned char *)offer, (unsigned)strlen(offer));
    SSL_CTX_set_verify(context, spec->is_insecure ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, NULL);
    if (spec->is_insecure ||
        (spec->authorities ? SSL_CTX_load_verify_file(context, spec->authorities)
                           : SSL_CTX_set_default_verify_paths(context)))
        return context;
    SSL_CTX_free(context);
    ERR_clear_error();
    error_set(err, "cannot read certificates from %s",
              spec->authorities ? spec->authorities : "the system");
    error_remedy(err, "Give --cacert a file of them in PEM.");
    return NULL;
}

void tls_close(SSL_CTX *context)
{
    SSL_CTX_free(context);
}

SSL *tls_begin(SSL_CTX *context, int fd, const char *host)
{
    SSL *tls = SSL_new(context);
    if (!tls || !SSL_set_fd(tls, fd))
        abort();
    /* An address is checked as one, and is not sent as a name. */
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host)) {
        SSL_set1_host(tls, host);
        SSL_set_tlsext_host_name(tls, host);
    }
    SSL_set_connect_state(tls);
    return tls;
}

void tls_end(SSL *tls)
{
    if (tls)
        SSL_free(tls);
}

struct handshake tls_shake_hands(SSL *tls, bool needs_http2)
{
    ERR_clear_error();
    int status = SSL_get_error(tls, SSL_do_handshake(tls));
    if (status == SSL_ERROR_WANT_READ || status == SSL_ERROR_WANT_WRITE)
        return (struct handshake){.awaited = status == SSL_ERROR_WANT_READ ? EPOLLIN : EPOLLOUT};
    const unsigned char *chosen;
    unsigned length;
    SSL_get0_alpn_selected(tls, &chosen, &length);
    bool has_none = ERR_GET_REASON(ERR_peek_error()) == SSL_R_TLSV1_ALERT_NO_APPLICATION_PROTOCOL;
    const char *reason = ERR_reason_error_string(ERR_peek_error());
    ERR_clear_error();
    if (needs_http2 && (has_none || (status == SSL_ERROR_NONE && length != 2)))
        return (struct handshake){0, FAULT_TLS, "the server does not offer HTTP/2"};
    if (status == SSL_ERROR_NONE)
        return (struct handshake){0};
    if (SSL_get_verify_mode(tls) != SSL_VERIFY_NONE && SSL_get_verify_result(tls) != X509_V_OK)
        return (struct handshake){0, FAULT_CERTIFICATE,
                                  X509_verify_cert_error_string(SSL_get_verify_result(tls))};
    return (struct handshake){0, FAULT_TLS, reason ? reason : "the server ended the handshake"};
}

static ssize_t explain(SSL *tls, int done)
{
    if (done > 0)
        return done;
    int status = SSL_get_error(tls, done);
    ERR_clear_error();
    errno = status == SSL_ERROR_WANT_READ || status == SSL_ERROR_WANT_WRITE ? EAGAIN
            : status == SSL_ERROR_SSL                                       ? EPROTO
                                                                            : ECONNRESET;
    return status == SSL_ERROR_ZERO_RETURN ? 0 : -1;
}

ssize_t tls_read(SSL *tls, char *bytes, size_t size)
{
    return explain(tls, SSL_read(tls, bytes, (int)size));
}

ssize_t tls_write(SSL *tls, const char *bytes, size_t size)
{
    ssize_t sent = explain(tls, SSL_write(tls, bytes, (int)MIN(size, INT_MAX)));
    return sent ? sent : -1;
}

bool tls_has_more(const SSL *tls)
{
    return SSL_has_pending(tls);
}
