/* A session and its handles: the transport that goes through a driver. */
#include <pthread.h>

#include "common/json.h"
#include "sdk/messages.h"
#include "sdk/pool.h"
#include "transport/recorder.h"

enum { CONNECT_MS = 90000, DISCONNECT_MS = 5000, CANCEL_MS = 2000 };

struct sdk_session {
    struct sdk *sdk;
    const struct endpoint *endpoint;
    const struct pair *envs;
    size_t env_count;

    pthread_mutex_t lock; /* guards what follows */
    struct driver *driver;
    bool connected;
};

struct handle {
    struct transport transport;
    struct sdk_session *session;
};

struct sdk_session *sdk_session_open(struct sdk *sdk, const struct endpoint *endpoint,
                                     const struct pair *envs, size_t env_count)
{
    static const struct endpoint nowhere;
    struct sdk_session *session = NEW(struct sdk_session);

    *session = (struct sdk_session){ .sdk = sdk,
                                     .endpoint = endpoint ? endpoint : &nowhere,
                                     .envs = envs,
                                     .env_count = env_count,
                                     .lock = PTHREAD_MUTEX_INITIALIZER };
    return session;
}

static bool disconnect(struct driver *driver)
{
    char *error = NULL;
    json_t *reply = driver_ask(driver, json_pack("{ss}", "op", "disconnect"), DISCONNECT_MS, &error);
    bool done = reply && !json_object_get(reply, "raised");

    json_decref(reply);
    free(error);
    return done;
}

void sdk_session_close(struct sdk_session *session)
{
    if (!session)
        return;

    struct driver *driver = session->driver;

    if (driver && driver_usable(driver) &&
        (!session->connected || (!sdk_is_standalone(session->sdk) && disconnect(driver))))
        pool_return(session->sdk, driver);
    else
        driver_release(driver);
    free(session);
}

/* A driver that died or hung is replaced. Calls that it still serves hold it until they end. */
static bool have_driver(struct sdk_session *session, char **error)
{
    if (session->driver && driver_usable(session->driver))
        return true;
    driver_release(session->driver);
    session->connected = false;
    session->driver = pool_take(session->sdk, session->endpoint, error);
    return session->driver != NULL;
}

static enum outcome have_connection(struct sdk_session *session, char **error)
{
    if (!have_driver(session, error))
        return OUTCOME_BROKEN;
    if (session->connected)
        return OUTCOME_OK;

    json_t *request = connect_request(session->endpoint, session->envs, session->env_count);
    json_t *reply = driver_ask(session->driver, request, CONNECT_MS, error);

    if (!reply)
        return OUTCOME_BROKEN;
    session->connected = !json_object_get(reply, "raised");
    if (!session->connected) {
        struct str name = json_get_str(reply, "exception"), message = json_get_str(reply, "message");

        *error = xasprintf("the SDK could not connect: %.*s: %.*s", (int)name.len, name.ptr, (int)message.len,
                           message.ptr);
    }
    json_decref(reply);
    return session->connected ? OUTCOME_OK : OUTCOME_UNREACHABLE;
}

/* The caller releases the driver. On NULL, `*outcome` and `*error` say why. */
static struct driver *connected_driver(struct sdk_session *session, enum outcome *outcome, char **error)
{
    pthread_mutex_lock(&session->lock);
    *outcome = have_connection(session, error);
    struct driver *driver = *outcome == OUTCOME_OK ? driver_hold(session->driver) : NULL;
    pthread_mutex_unlock(&session->lock);
    return driver;
}

pid_t sdk_session_connect(struct sdk_session *session, char **error)
{
    enum outcome outcome;
    struct driver *driver = connected_driver(session, &outcome, error);
    pid_t pid = driver ? driver_pid(driver) : -1;

    driver_release(driver);
    return pid;
}

static void converse(struct sdk *sdk, struct driver *driver, const struct step *step,
                     struct recorder *recorder)
{
    struct exchange exchange;
    enum driver_news news = DRIVER_SILENT;

    driver_begin(driver, &exchange, step_request(step, recorder_watched(recorder)));
    recorder_sent(recorder);
    while (news < DRIVER_REPLIED && recorder_wait(recorder, &(struct pollfd){ exchange.fd, POLLIN, 0 }))
        if ((news = driver_poll(driver, &exchange)) == DRIVER_OUTPUT)
            recorder_progress(recorder, PROGRESS_OUTPUT);

    if (news == DRIVER_REPLIED) {
        record_reply(recorder, step, sdk_dialect(sdk), exchange.reply);
    } else if (news == DRIVER_GONE) {
        char *obituary = driver_obituary(driver);

        recorder_stop(recorder, OUTCOME_BROKEN, "%s", obituary);
        free(obituary);
    } else if (sdk_can(sdk, "cancel")) {
        driver_cancel(driver, &exchange, CANCEL_MS);
    }
    driver_end(driver, &exchange);
}

static void perform(struct transport *transport, const struct step *step, struct recorder *recorder)
{
    struct sdk_session *session = CONTAINER_OF(transport, struct handle, transport)->session;
    struct step asked = *step;

    /* A case may show what an SDK that takes no variables does when it is given some. */
    if (asked.op == OP_RUN)
        asked.env_count = 0;

    const char *lack = sdk_lacks(session->sdk, &asked);
    enum outcome outcome;
    char *error = NULL;

    if (lack) {
        recorder_stop(recorder, OUTCOME_UNSUPPORTED, "%s %s", sdk_name(session->sdk), lack);
        return;
    }

    struct driver *driver = connected_driver(session, &outcome, &error);

    if (driver)
        converse(session->sdk, driver, step, recorder);
    else
        recorder_stop(recorder, outcome, "%s", error);
    driver_release(driver);
    free(error);
}

static void close_handle(struct transport *transport)
{
    free(CONTAINER_OF(transport, struct handle, transport));
}

struct transport *sdk_session_transport(struct sdk_session *session)
{
    static const struct transport_ops ops = { perform, close_handle };
    struct handle *handle = NEW(struct handle);
    char *error = NULL;

    /* Started here, the driver uses up no step's deadline. A failure shows again at the first step. */
    pthread_mutex_lock(&session->lock);
    have_driver(session, &error);
    pthread_mutex_unlock(&session->lock);
    free(error);

    handle->session = session;
    handle->transport = (struct transport){ .ops = &ops, .endpoint = session->endpoint };
    transport_mark_journal(&handle->transport);
    return &handle->transport;
}
