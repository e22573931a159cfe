/* The control API's list of sandboxes, with its filters and pages. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "e2b/answer.h"
#include "e2b/exchange.h"
#include "http/query.h"

enum { DEFAULT_PAGE = 100 };

struct filter {
    struct str metadata, template;
    bool running, paused, ascending;
    int64_t from_unix_ns;
    uint64_t limit, after_unix_ns; /* a page's token is the start of the last sandbox before it */
};

/* RFC 3339, or -1. */
static int64_t parse_time(const char *text)
{
    struct tm time = { 0 }, zone = { 0 };
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &time);
    int64_t fraction_ns = 0;

    if (rest && *rest == '.') {
        for (int64_t unit_ns = 100000000; *++rest >= '0' && *rest <= '9'; unit_ns /= 10)
            fraction_ns += (*rest - '0') * unit_ns;
    }
    rest = rest ? strptime(rest, "%z", &zone) : NULL;
    if (!rest || *rest)
        return -1;

    int64_t seconds = timegm(&time) - zone.tm_gmtoff;
    return seconds < 0                         ? 0
           : seconds >= INT64_MAX / 1000000000 ? INT64_MAX
                                               : seconds * 1000000000 + fraction_ns;
}

static bool read_states(struct filter *filter, const char *list)
{
    for (struct str state; *list; list += state.len + (list[state.len] == ',')) {
        state = (struct str){ list, strcspn(list, ",") };
        if (!str_is(state, "running") && !str_is(state, "paused"))
            return false;
        *(str_is(state, "running") ? &filter->running : &filter->paused) = true;
    }
    return true;
}

/* False if the parameter is unknown or its value is bad. */
static bool read_parameter(struct filter *filter, struct str name, struct str value)
{
    if (str_is(name, "state"))
        return read_states(filter, value.ptr);
    if (str_is(name, "limit"))
        return str_to_u64(value, UINT32_MAX, &filter->limit) && filter->limit > 0;
    if (str_is(name, "nextToken"))
        return str_to_u64(value, INT64_MAX, &filter->after_unix_ns);
    if (str_is(name, "startedAfter"))
        return (filter->from_unix_ns = parse_time(value.ptr)) >= 0;
    if (str_is(name, "order"))
        return (filter->ascending = str_is(value, "asc")) || str_is(value, "desc");
    if (str_is(name, "metadata"))
        filter->metadata = value;
    else if (str_is(name, "template"))
        filter->template = value;
    else
        return false;
    return true;
}

static bool passes(struct arena *arena, const struct filter *filter, const struct lease *lease)
{
    const char *pairs = filter->metadata.ptr;
    int64_t start = lease->started_unix_ns, after = (int64_t)filter->after_unix_ns;

    /* The SDKs encode each name and value once more than a query needs. */
    for (struct str name, value; query_next(arena, &pairs, &name, &value);) {
        const json_t *held = json_object_get(lease->metadata, query_decode(arena, name).ptr);

        if (!held || !str_eq(json_str(held), query_decode(arena, value)))
            return false;
    }
    return (lease->paused ? filter->paused : filter->running) && start >= filter->from_unix_ns &&
           (filter->template.len == 0 || str_eq(filter->template, json_str(lease->template))) &&
           (after == 0 || (filter->ascending ? start > after : start < after));
}

static void answer_page(const struct exchange *exchange, const struct filter *filter)
{
    const struct leases *leases = &exchange->e2b->leases;
    const struct lease *lease, **found = arena_alloc(exchange->arena, leases->count + 1, sizeof(*found));
    size_t count = 0;
    json_t *page = json_array();

    LIST_FOREACH(lease, &leases->live, link) { /* newest first */
        if (passes(exchange->arena, filter, lease))
            found[count++] = lease;
    }
    for (size_t i = 0; i < count && i < filter->limit; i++) {
        lease = found[filter->ascending ? count - 1 - i : i];
        json_array_append_new(page, lease_json(lease));
        if (i + 1 == filter->limit && i + 1 < count)
            evhttp_add_header(evhttp_request_get_output_headers(exchange->call->request), "X-Next-Token",
                              arena_printf(exchange->arena, "%" PRId64, lease->started_unix_ns));
    }
    outlet_finish_json(exchange->outlet, 200, page);
}

void route_list_sandboxes(const struct exchange *exchange)
{
    bool is_v2 = str_starts(str_from(exchange->call->path), "/v2/");
    struct filter filter = { .limit = is_v2 ? DEFAULT_PAGE : UINT32_MAX };
    const char *query = exchange->call->query;

    for (struct str name, value; query_next(exchange->arena, &query, &name, &value);) {
        if (!read_parameter(&filter, name, value)) {
            answer_api_error(
                exchange->outlet, 400,
                "the query takes metadata, state (running, paused), template, startedAfter (RFC 3339), "
                "order (asc, desc), limit and nextToken");
            return;
        }
    }
    if (!filter.running && !filter.paused) {
        filter.running = true;
        filter.paused = is_v2;
    }
    answer_page(exchange, &filter);
}
