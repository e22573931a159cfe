#include "e2b/envd.h"

#include <curl/curl.h>
#include <string.h>

#include "common/buffer.h"
#include "common/clock.h"
#include "common/mem.h"
#include "e2b/fields.h"

enum { MAX_BODY_BYTES = 4 * 1024 * 1024 };

struct envd {
    struct agent *agent;
    char *url;
    CURLM *multi;
    struct event *timer;

    /* The fetch under way, if `easy` is set. */
    CURL *easy;
    struct curl_slist *headers;
    struct evbuffer *body;
    STAILQ_HEAD(waiters, envd_waiter) waiters;
};

static void end_fetch(struct envd *envd, const char *error)
{
    struct waiters told = STAILQ_HEAD_INITIALIZER(told);

    curl_multi_remove_handle(envd->multi, envd->easy);
    curl_easy_cleanup(envd->easy);
    envd->easy = NULL;
    curl_slist_free_all(envd->headers);
    evbuffer_free(envd->body);

    STAILQ_CONCAT(&told, &envd->waiters);
    for (struct envd_waiter *waiter = STAILQ_FIRST(&told), *next; waiter; waiter = next) {
        next = STAILQ_NEXT(waiter, link);
        waiter->done(waiter, error);
    }
}

/* Returns NULL, or why not for the caller to free. */
static char *apply_answer(struct envd *envd, CURLcode result)
{
    struct problem problem = { 0 };
    struct vars vars = { 0 };
    long status = 0;

    if (result != CURLE_OK)
        return xasprintf("could not read the sandbox's variables from envd: %s",
                         result == CURLE_WRITE_ERROR ? "its answer is over 4 MiB"
                                                     : curl_easy_strerror(result));
    curl_easy_getinfo(envd->easy, CURLINFO_RESPONSE_CODE, &status);
    if (status != 200)
        return xasprintf("could not read the sandbox's variables from envd: it answered %ld", status);

    json_t *body = fields_parse(buffer_str(envd->body), &problem);
    vars_merge(&vars, &envd->agent->options->vars);
    fields_as_vars(body, NULL, &vars, &problem);
    if (!problem.status)
        sandbox_set_vars(envd->agent->tenant->sandbox, &vars);
    vars_clear(&vars);
    json_decref(body);
    return problem.status ? xasprintf("envd sent no usable variables: its answer %s",
                                      problem.status == 400 ? "has a bad or oversized one" : problem.message)
                          : NULL;
}

static void on_ready(evutil_socket_t fd, short what, void *arg)
{
    struct envd *envd = arg;
    int count, ready = (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0);

    curl_multi_socket_action(envd->multi, ready ? fd : CURL_SOCKET_TIMEOUT, ready, &count);

    const CURLMsg *message = curl_multi_info_read(envd->multi, &count);
    if (message) {
        char *error = apply_answer(envd, message->data.result);

        end_fetch(envd, error);
        free(error);
    }
}

static int watch_socket(UNUSED CURL *easy, curl_socket_t fd, int wanted, void *arg, void *watch)
{
    struct envd *envd = arg;
    short what = (wanted & CURL_POLL_IN ? EV_READ : 0) | (wanted & CURL_POLL_OUT ? EV_WRITE : 0);

    if (watch)
        event_free(watch);
    if (wanted != CURL_POLL_REMOVE) {
        watch = must(event_new(envd->agent->loop, fd, what | EV_PERSIST, on_ready, envd));
        event_add(watch, NULL);
        curl_multi_assign(envd->multi, fd, watch);
    }
    return 0;
}

static int set_timer(UNUSED CURLM *multi, long ms, void *arg)
{
    struct envd *envd = arg;
    struct timeval delay = clock_timeval((uint64_t)ms);

    return ms < 0 ? evtimer_del(envd->timer) : evtimer_add(envd->timer, &delay);
}

static size_t on_body(char *bytes, UNUSED size_t one, size_t len, void *body)
{
    evbuffer_add(body, bytes, len);
    return evbuffer_get_length(body) > MAX_BODY_BYTES ? 0 : len;
}

static void start_fetch(struct envd *envd, struct str token)
{
    char *header = xasprintf("X-Access-Token: %.*s", (int)token.len, token.len ? token.ptr : "");

    envd->headers = token.len > 0 ? must(curl_slist_append(NULL, header)) : NULL;
    free(header);
    envd->body = buffer_new();
    envd->easy = must(curl_easy_init());
    curl_easy_setopt(envd->easy, CURLOPT_URL, envd->url);
    curl_easy_setopt(envd->easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(envd->easy, CURLOPT_PROXY, "");
    curl_easy_setopt(envd->easy, CURLOPT_NOSIGNAL, 1L);
    /* An idle connection would be a descriptor for nothing: fetches are rare. */
    curl_easy_setopt(envd->easy, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(envd->easy, CURLOPT_TIMEOUT_MS, (long)envd->agent->options->envd_timeout_ms);
    curl_easy_setopt(envd->easy, CURLOPT_HTTPHEADER, envd->headers);
    curl_easy_setopt(envd->easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(envd->easy, CURLOPT_WRITEDATA, envd->body);
    curl_multi_add_handle(envd->multi, envd->easy);
}

void envd_refresh(struct envd *envd, struct str token, struct envd_waiter *waiter)
{
    STAILQ_INSERT_TAIL(&envd->waiters, waiter, link);
    if (!envd->easy)
        start_fetch(envd, token);
}

/* --envd may name the server or the route itself. */
static char *route_url(const char *url)
{
    size_t len = strlen(url);

    while (len > 0 && url[len - 1] == '/')
        len--;
    if (len >= strlen("/envs") && str_starts(str_from(url + len - strlen("/envs")), "/envs"))
        len -= strlen("/envs");
    return xasprintf("%.*s/envs", (int)len, url);
}

struct envd *envd_new(struct agent *agent)
{
    struct envd *envd = NEW(struct envd);

    curl_global_init(CURL_GLOBAL_DEFAULT);
    envd->agent = agent;
    envd->url = route_url(agent->options->envd);
    envd->multi = must(curl_multi_init());
    envd->timer = must(evtimer_new(agent->loop, on_ready, envd));
    STAILQ_INIT(&envd->waiters);
    curl_multi_setopt(envd->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl_multi_setopt(envd->multi, CURLMOPT_SOCKETDATA, envd);
    curl_multi_setopt(envd->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl_multi_setopt(envd->multi, CURLMOPT_TIMERDATA, envd);
    return envd;
}

void envd_free(struct envd *envd)
{
    if (!envd)
        return;
    if (envd->easy)
        end_fetch(envd, "the agent stopped while it waited for envd");
    curl_multi_cleanup(envd->multi);
    curl_global_cleanup();
    event_free(envd->timer);
    free(envd->url);
    free(envd);
}
