#include "transport/web.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <string.h>

#include "common/buffer.h"
#include "transport/bounds.h"

enum {
    READ_BYTES = 96 << 10, /* libcurl allocates this for each request; more would cost an mmap */
    MAX_IDLE_S = 4,        /* uvicorn closes after 5 s, and a request must not race with that */
};

struct web {
    const struct endpoint *endpoint;
    CURLM *multi; /* keeps the connections */
    CURL *easy;
    struct evbuffer *body;
    char error[CURL_ERROR_SIZE];

    /* The request under way. */
    const struct web_request *request;
    struct recorder *recorder;
    size_t header_bytes;
    bool connected, headers_ended;
};

static void start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

struct web *web_new(const struct endpoint *endpoint)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct web *web = NEW(struct web);

    pthread_once(&once, start_curl);
    *web = (struct web){
        .endpoint = endpoint,
        .multi = must(curl_multi_init()),
        .easy = must(curl_easy_init()),
        .body = buffer_new(),
    };
    return web;
}

void web_free(struct web *web)
{
    if (!web)
        return;
    curl_multi_remove_handle(web->multi, web->easy);
    curl_easy_cleanup(web->easy);
    curl_multi_cleanup(web->multi);
    evbuffer_free(web->body);
    free(web);
}

/* Chosen here because libcurl would not know that a plain connection is going to carry TLS. */
static const char *proxy_for(const struct endpoint *endpoint, const struct address *address)
{
    if (endpoint->proxy)
        return endpoint->proxy;
    if (address->loopback)
        return "";

    const char *proxy = getenv(address->tls ? "https_proxy" : "http_proxy");

    if (!proxy && address->tls)
        proxy = getenv("HTTPS_PROXY");
    return proxy ? proxy : "";
}

/* A copy of the socket in a program that the harness starts would keep a hang-up from being seen. */
static curl_socket_t open_socket(UNUSED void *arg, UNUSED curlsocktype purpose, struct curl_sockaddr *peer)
{
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static void aim(struct web *web, const struct address *address, const char *url)
{
    CURL *easy = web->easy;

    curl_easy_reset(easy);
    web->error[0] = '\0';
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, web->error);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(easy, CURLOPT_PROXY, proxy_for(web->endpoint, address));
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    if (web->endpoint->proxy)
        curl_easy_setopt(easy, CURLOPT_NOPROXY, "");
    if (web->endpoint->ca_file) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, web->endpoint->ca_file);
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
}

static void report_if_sent(struct web *web)
{
    curl_off_t sent = 0;

    curl_easy_getinfo(web->easy, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (web->connected && (size_t)sent >= web->request->body.len)
        recorder_sent(web->recorder);
}

/* Runs the transfer, and leaves its handle in the multi. */
static bool transfer(struct web *web, struct recorder *recorder)
{
    struct curl_waitfd cancel = { .events = CURL_WAIT_POLLIN };
    int running, wait_ms, queued;

    curl_multi_add_handle(web->multi, web->easy);
    while (curl_multi_perform(web->multi, &running) == CURLM_OK && running) {
        if (web->request)
            report_if_sent(web);
        if (!recorder_may_wait(recorder, &wait_ms, &cancel.fd))
            return false;
        curl_multi_poll(web->multi, &cancel, cancel.fd >= 0, wait_ms, NULL);
    }

    const CURLMsg *done = curl_multi_info_read(web->multi, &queued);
    CURLcode result = done ? done->data.result : CURLE_FAILED_INIT;

    if (result != CURLE_OK)
        recorder_stop(recorder, web->connected ? OUTCOME_BROKEN : OUTCOME_UNREACHABLE, "%s",
                      web->error[0] ? web->error : curl_easy_strerror(result));
    return !recorder_stopped(recorder);
}

static int status_of(const struct web *web)
{
    long status = 0;

    curl_easy_getinfo(web->easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

/* If a kept connection closes with no answer, libcurl asks again on a new one. That would run a cell
 * twice and hide the fault. */
static int on_connected(void *arg, UNUSED char *peer, UNUSED char *local, UNUSED int peer_port,
                        UNUSED int local_port)
{
    struct web *web = arg;
    long opened = 0;

    curl_easy_getinfo(web->easy, CURLINFO_NUM_CONNECTS, &opened);
    if (web->connected)
        recorder_stop(web->recorder, OUTCOME_BROKEN, "the connection closed with no answer");
    else if (opened > 0 && web->request->same_connection)
        recorder_stop(web->recorder, OUTCOME_BROKEN, "the connection of the call before had been closed");
    web->connected = true;
    return recorder_stopped(web->recorder) ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static size_t on_header(char *line, UNUSED size_t one, size_t len, void *arg)
{
    struct web *web = arg;
    const char *colon = memchr(line, ':', len);

    web->header_bytes += len;
    if (web->header_bytes > LIMIT_HEADER_BYTES) {
        recorder_stop(web->recorder, OUTCOME_BROKEN, "the headers exceed %d KiB", LIMIT_HEADER_BYTES >> 10);
    } else if (str_starts((struct str){ line, len }, "HTTP/")) {
        recorder_status(web->recorder, status_of(web));
        recorder_note(web->recorder, '<', "HTTP %d", status_of(web));
    } else if (str_trim((struct str){ line, len }).len == 0) {
        web->headers_ended = true;
    } else if (colon) {
        size_t name_len = (size_t)(colon - line);

        recorder_header(web->recorder, (struct str){ line, name_len },
                        str_trim((struct str){ colon + 1, len - name_len - 1 }));
    }
    return recorder_stopped(web->recorder) ? 0 : len;
}

static size_t on_body(char *bytes, UNUSED size_t one, size_t len, void *arg)
{
    struct web *web = arg;

    if (web->request->on_data && status_of(web) / 100 == 2)
        web->request->on_data(web->request->arg, (struct str){ bytes, len });
    else if (evbuffer_get_length(web->body) + len > LIMIT_REPLY_BYTES)
        recorder_stop(web->recorder, OUTCOME_BROKEN, "the reply exceeds %d MiB", LIMIT_REPLY_BYTES >> 20);
    else
        buffer_add(web->body, (struct str){ bytes, len });
    return recorder_stopped(web->recorder) ? 0 : len;
}

static struct curl_slist *header_list(const struct headers *headers)
{
    /* Without this, libcurl waits for a 100 Continue before a large body. */
    struct curl_slist *list = must(curl_slist_append(NULL, "Expect:"));

    for (size_t i = 0; i < headers->count; i++) {
        struct pair header = headers->items[i];
        char *line = xasprintf("%.*s: %.*s", (int)header.name.len, header.name.ptr, (int)header.value.len,
                               header.value.ptr);

        list = must(curl_slist_append(list, line));
        free(line);
    }
    return list;
}

static void describe(struct web *web, const struct web_request *request, struct curl_slist *headers)
{
    CURL *easy = web->easy;

    /* Over HTTP/2 a hang-up would not close the socket, and libcurl sends its reset late. */
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(easy, CURLOPT_NOBODY, (long)(strcmp(request->method, "HEAD") == 0));
    if (request->body.ptr) {
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body.ptr);
    }
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, (long)READ_BYTES);
    /* It counts whole seconds. */
    curl_easy_setopt(easy, CURLOPT_MAXAGE_CONN, request->same_connection ? (long)INT_MAX : MAX_IDLE_S - 1L);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, web);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, web);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, web);
}

bool web_request(struct web *web, const struct web_request *request, struct recorder *recorder,
                 struct web_response *response)
{
    const struct address *address = request->address;

    if (!address || address->dialect != DIALECT_HTTP) {
        recorder_stop(recorder, OUTCOME_UNREACHABLE, "the address is not SCHEME://HOST[:PORT][/PATH]");
        return false;
    }

    /* The slash keeps a case's path from running on into the host's name. */
    char *url = xasprintf("%s://%s%s/%s", address->tls ? "https" : "http", address->authority,
                          address->prefix, request->path + (request->path[0] == '/'));
    struct curl_slist *headers = header_list(request->headers);

    web->request = request;
    web->recorder = recorder;
    web->header_bytes = 0;
    web->headers_ended = false;
    web->connected = false;
    evbuffer_drain(web->body, evbuffer_get_length(web->body));
    aim(web, address, url);
    describe(web, request, headers);
    recorder_note(recorder, '>', "%s %s", request->method, request->path);

    bool answered = transfer(web, recorder);

    /* curl takes this for an answer with no body. */
    if (answered && !web->headers_ended) {
        recorder_stop(recorder, OUTCOME_BROKEN, "the answer was cut short in its headers");
        answered = false;
    }
    *response = (struct web_response){ .status = status_of(web), .body = buffer_str(web->body) };
    /* Closes the connection if the transfer is unfinished: this is the hang-up. */
    curl_multi_remove_handle(web->multi, web->easy);
    if (answered)
        recorder_sent(recorder);
    curl_slist_free_all(headers);
    free(url);
    return answered;
}

int web_connect(const struct endpoint *endpoint, const struct address *address, struct recorder *recorder)
{
    if (strncasecmp(proxy_for(endpoint, address), "https:", strlen("https:")) == 0) {
        recorder_stop(recorder, OUTCOME_UNREACHABLE,
                      "gRPC needs an http:// or socks5:// proxy, not https://");
        return -1;
    }

    struct web *web = web_new(endpoint);
    char *url = xasprintf(strchr(address->host, ':') ? "http://[%s]:%s" : "http://%s:%s", address->host,
                          address->port);
    curl_socket_t connected = CURL_SOCKET_BAD;
    int fd = -1;

    aim(web, address, url);
    curl_easy_setopt(web->easy, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(web->easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    if (transfer(web, recorder)) {
        curl_easy_getinfo(web->easy, CURLINFO_ACTIVESOCKET, &connected);
        fd = fcntl(connected, F_DUPFD_CLOEXEC, 0);
        if (fd < 0)
            recorder_stop(recorder, OUTCOME_UNREACHABLE, "cannot keep the connection: %m");
    }
    web_free(web);
    free(url);
    return fd;
}
