#include "transport/tls.h"

#include <event2/bufferevent_ssl.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

static SSL *new_client(const struct address *address, const char *ca_file)
{
    SSL_CTX *context = must(SSL_CTX_new(TLS_client_method()));
    bool trusts =
        ca_file ? SSL_CTX_load_verify_file(context, ca_file) : SSL_CTX_set_default_verify_paths(context);
    SSL *ssl = trusts ? must(SSL_new(context)) : NULL;
    struct str protocols = STR("\x02h2");

    SSL_CTX_free(context);
    if (!ssl)
        return NULL;
    SSL_set_verify(ssl, SSL_VERIFY_PEER, NULL);
    SSL_set_min_proto_version(ssl, TLS1_2_VERSION);
    SSL_set_alpn_protos(ssl, (const unsigned char *)protocols.ptr, (unsigned)protocols.len);
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), address->host)) {
        SSL_set1_host(ssl, address->host);
        SSL_set_tlsext_host_name(ssl, address->host);
    }
    return ssl;
}

struct bufferevent *tls_begin(struct event_base *base, int fd, const struct address *address,
                              const char *ca_file, struct recorder *recorder)
{
    SSL *ssl = new_client(address, ca_file);

    ERR_clear_error();
    if (!ssl) {
        close(fd);
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "no certificate could be read from %s",
                      ca_file ? ca_file : "the system's store");
        return NULL;
    }
    return must(
        bufferevent_openssl_socket_new(base, fd, ssl, BUFFEREVENT_SSL_CONNECTING, BEV_OPT_CLOSE_ON_FREE));
}

/* libevent lists SSL_get_error's number among OpenSSL's errors, and that has no text. */
static const char *why_failed(struct bufferevent *socket)
{
    const char *why = "the connection closed";

    for (unsigned long error; (error = bufferevent_get_openssl_error(socket)) != 0;)
        if (ERR_GET_LIB(error) != 0 && ERR_reason_error_string(error))
            why = ERR_reason_error_string(error);
    return why;
}

bool tls_check(struct bufferevent *socket, short event, struct recorder *recorder)
{
    const SSL *ssl = bufferevent_openssl_get_ssl(socket);
    long verdict = SSL_get_verify_result(ssl);
    const unsigned char *protocol;
    unsigned len;

    SSL_get0_alpn_selected(ssl, &protocol, &len);
    if (verdict != X509_V_OK)
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "TLS certificate problem: %s",
                      X509_verify_cert_error_string(verdict));
    else if (event & BEV_EVENT_TIMEOUT)
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "the TLS handshake timed out");
    else if (!(event & BEV_EVENT_CONNECTED))
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "the TLS handshake failed: %s", why_failed(socket));
    else if (!str_is((struct str){ (const char *)protocol, len }, "h2"))
        recorder_stop(recorder, OUTCOME_UNREACHABLE,
                      "the TLS server does not offer HTTP/2, which gRPC needs");
    return !recorder_stopped(recorder);
}
