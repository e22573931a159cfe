#include "common/tests/check.h"
#include "relay/relay.h"

/* A feed of `left` events of `event_bytes` each, and an outlet that only counts. */
struct rig {
    struct event_base *loop;
    struct feed feed;
    struct outlet outlet;
    size_t left, event_bytes, backlog, steps, keepalives;
    bool ends, closed, hung_up, cut;
};

static enum feed_step step(struct feed *feed, UNUSED struct outlet *outlet, UNUSED struct evbuffer *scratch)
{
    struct rig *rig = CONTAINER_OF(feed, struct rig, feed);

    if (rig->left == 0)
        return rig->ends ? FEED_FINISHED : FEED_EMPTY;
    rig->left--;
    rig->steps++;
    rig->backlog += rig->event_bytes;
    return FEED_WROTE;
}

static void keepalive(struct feed *feed, UNUSED struct outlet *outlet, UNUSED struct evbuffer *scratch)
{
    CONTAINER_OF(feed, struct rig, feed)->keepalives++;
}

static void close_feed(struct feed *feed, bool hang_up)
{
    CONTAINER_OF(feed, struct rig, feed)->closed = true;
    CONTAINER_OF(feed, struct rig, feed)->hung_up = hang_up;
}

static void cut(struct outlet *outlet)
{
    CONTAINER_OF(outlet, struct rig, outlet)->cut = true;
}

static size_t backlog(struct outlet *outlet)
{
    return CONTAINER_OF(outlet, struct rig, outlet)->backlog;
}

static struct relay *start(struct rig *rig, uint64_t keepalive_ms)
{
    rig->loop = event_base_new();
    rig->feed = (struct feed){ step, keepalive, close_feed, keepalive_ms };
    rig->outlet = (struct outlet){ .cut = cut, .backlog = backlog };
    return relay_start(rig->loop, &rig->feed, &rig->outlet);
}

static void turn(struct rig *rig)
{
    event_base_loop(rig->loop, EVLOOP_ONCE | EVLOOP_NONBLOCK);
}

TEST(it_stops_pulling_while_the_wire_is_behind)
{
    struct rig rig = { .left = 6, .event_bytes = 64 * 1024, .ends = true };
    struct relay *relay = start(&rig, 60000);

    turn(&rig);
    relay_wake(relay);
    turn(&rig);
    assert_int_equal(rig.steps, 4);
    rig.backlog = 0;
    outlet_notify(&rig.outlet, OUTLET_DRAINED);
    event_base_dispatch(rig.loop);
    assert_int_equal(rig.steps, 6);
    assert_true(rig.closed && !rig.hung_up && !rig.cut);
    event_base_free(rig.loop);
}

TEST(a_flood_leaves_the_loop_its_turns)
{
    struct rig rig = { .left = 100000, .ends = true };

    start(&rig, 60000);
    turn(&rig);
    assert_in_range(rig.steps, 1, 2000);
    event_base_dispatch(rig.loop);
    assert_int_equal(rig.steps, 100000);
    event_base_free(rig.loop);
}

TEST(silence_is_filled_until_the_caller_hangs_up)
{
    struct rig rig = { 0 };

    start(&rig, 1);
    while (rig.keepalives < 2)
        event_base_loop(rig.loop, EVLOOP_ONCE);
    outlet_notify(&rig.outlet, OUTLET_HUNG_UP);
    assert_true(rig.closed && rig.hung_up && rig.cut);
    assert_int_equal(event_base_dispatch(rig.loop), 1); /* nothing is left on the loop */
    event_base_free(rig.loop);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_stops_pulling_while_the_wire_is_behind),
        cmocka_unit_test(a_flood_leaves_the_loop_its_turns),
        cmocka_unit_test(silence_is_filled_until_the_caller_hangs_up),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
