#include "common/tests/check.h"

#include <zmq.h>

#include "common/file.h"
#include "jupyter/socket.h"

enum { FLOOD = 5000 };

struct pair {
    struct event_base *loop;
    void *zmq;
    struct jupyter_connection *connection;
    struct jupyter_socket *client, *kernel;
    size_t echoed, received, free_at;
};

static void echo(void *arg, struct frames *frames)
{
    struct pair *pair = arg;

    pair->echoed++;
    assert_true(jupyter_socket_send(pair->kernel, frames));
}

static void receive(void *arg, struct frames *frames)
{
    struct pair *pair = arg;

    assert_memory_equal(frames_at(frames, 0).ptr, &pair->received, sizeof(size_t));
    frames_free(frames);
    if (++pair->received == pair->free_at) {
        jupyter_socket_free(pair->client);
        pair->client = NULL;
    }
}

/* The client floods a kernel that does not listen yet. */
static void open_pair(struct pair *pair, const char *ipc_prefix)
{
    pair->loop = event_base_new();
    pair->zmq = zmq_ctx_new();
    pair->connection = jupyter_connection_new(ipc_prefix);
    pair->client =
        jupyter_socket_connect(pair->loop, pair->zmq, pair->connection, JUPYTER_SHELL, receive, pair);
    for (size_t i = 0; i < FLOOD; i++) {
        struct frames *frames = frames_new();

        frames_add(frames, (struct str){ (const char *)&i, sizeof(i) });
        assert_true(jupyter_socket_send(pair->client, frames));
    }
    pair->kernel = jupyter_socket_bind(pair->loop, pair->zmq, pair->connection, JUPYTER_SHELL, echo, pair);
    assert_non_null(pair->kernel);
}

static void close_pair(struct pair *pair)
{
    jupyter_socket_free(pair->client);
    jupyter_socket_free(pair->kernel);
    jupyter_connection_free(pair->connection);
    zmq_ctx_term(pair->zmq);
    event_base_free(pair->loop);
}

TEST(a_flood_arrives_whole_over_many_turns_and_waits_out_a_pause)
{
    struct pair pair = { 0 };
    size_t turns = 0;

    open_pair(&pair, NULL);
    jupyter_socket_pause(pair.client);
    while (pair.echoed < FLOOD)
        event_base_loop(pair.loop, EVLOOP_ONCE);
    assert_int_equal(pair.received, 0);
    jupyter_socket_resume(pair.client);
    for (; pair.received < FLOOD; turns++)
        event_base_loop(pair.loop, EVLOOP_ONCE);
    assert_true(turns >= FLOOD / 128);
    close_pair(&pair);
}

TEST(a_socket_can_be_freed_by_its_own_receiver)
{
    struct pair pair = { .free_at = 3 };
    char folder[] = "/tmp/cellcheck-test-XXXXXX", *prefix = xasprintf("%s/kernel", mkdtemp(folder));

    open_pair(&pair, prefix);
    while (pair.client)
        event_base_loop(pair.loop, EVLOOP_ONCE);
    assert_int_equal(pair.received, 3);
    close_pair(&pair);
    folder_remove(folder);
    free(prefix);
}

static void free_client(void *arg)
{
    struct pair *pair = arg;

    jupyter_socket_free(pair->client);
    pair->client = NULL;
}

TEST(a_dropped_connection_is_told_after_its_messages)
{
    struct pair pair = { 0 };

    open_pair(&pair, NULL);
    assert_true(jupyter_socket_watch(pair.client, free_client));
    while (pair.echoed < FLOOD)
        event_base_loop(pair.loop, EVLOOP_ONCE);
    jupyter_socket_free(pair.kernel);
    pair.kernel = NULL;
    while (pair.client)
        event_base_loop(pair.loop, EVLOOP_ONCE);
    assert_int_equal(pair.received, FLOOD);
    close_pair(&pair);
}

TEST(a_connection_file_reads_back)
{
    char folder[] = "/tmp/cellcheck-test-XXXXXX", *path = xasprintf("%s/kernel.json", mkdtemp(folder));
    struct jupyter_connection *written = jupyter_connection_new(NULL);
    const char *why;

    assert_true(jupyter_connection_write(written, path));
    struct jupyter_connection *read = jupyter_connection_read(path, &why);

    assert_string_equal(read->key, written->key);
    assert_memory_equal(read->ports, written->ports, sizeof(read->ports));
    assert_true(file_write(path, STR("{\"transport\":\"tcp\"}"), 0600));
    assert_null(jupyter_connection_read(path, &why));
    assert_string_equal(why, "it lacks ip or key");
    jupyter_connection_free(written);
    jupyter_connection_free(read);
    folder_remove(folder);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_arrives_whole_over_many_turns_and_waits_out_a_pause),
        cmocka_unit_test(a_socket_can_be_freed_by_its_own_receiver),
        cmocka_unit_test(a_dropped_connection_is_told_after_its_messages),
        cmocka_unit_test(a_connection_file_reads_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
