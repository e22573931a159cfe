#include "report/merge.h"

#include <string.h>

#include "common/log.h"
#include "report/document.h"
#include "report/summary.h"
#include "result/result.h"

static const json_t *shard_of(const json_t *result)
{
    return json_object_get(json_object_get(result, "partial"), "shard");
}

static bool agree(const json_t *a, const json_t *b, const char *section, const char *key)
{
    return section ? json_agree(json_object_get(a, section), json_object_get(b, section), key)
                   : json_agree(a, b, key);
}

static bool same_run(const json_t *a, const json_t *b)
{
    static const char *const members[][2] = {
        { NULL, "tool" },       { NULL, "strict" },
        { NULL, "plan" },       { "machine", "arch" },
        { "target", "name" },   { "target", "contracts" },
        { "target", "image" },  { "target", "emulate" },
        { "target", "faults" }, { "target", "sdk" },
        { NULL, "format" },     { NULL, "time_scale" },
        { NULL, "repeat" },     { NULL, "compatibility_only" },
    };

    for (size_t i = 0; i < COUNT(members); i++)
        if (!agree(a, b, members[i][0], members[i][1]))
            return false;
    return shard_of(a) && shard_of(b) && agree(shard_of(a), shard_of(b), NULL, "count");
}

/* Narrowed, so that no stored numbers can overflow a sum. */
static json_int_t sandboxes_of(const json_t *result)
{
    return (uint32_t)json_integer_value(json_object_get(result, "sandboxes"));
}

static void add_shard(json_t *whole, json_t *shard)
{
    json_t *problems = json_object_get(whole, "problems"), *target = json_object_get(whole, "target"),
           *problem;
    size_t i;

    json_array_extend(json_object_get(whole, "cases"), json_object_get(shard, "cases"));
    json_object_update_missing(json_object_get(whole, "clauses"), json_object_get(shard, "clauses"));
    json_object_update_missing(json_object_get(whole, "partial"), json_object_get(shard, "partial"));
    json_object_update_missing(target, json_object_get(shard, "target"));
    if (true_at(json_object_get(shard, "target"), "probed"))
        json_object_set_new(target, "probed", json_true());
    json_array_foreach(json_object_get(shard, "problems"), i, problem)
        if (!json_holds(problems, problem))
            json_array_append(problems, problem);
    if (json_object_get(shard, "sandboxes"))
        json_object_set_new(whole, "sandboxes", json_integer(sandboxes_of(whole) + sandboxes_of(shard)));
    if (number_at(shard, "elapsed_ms") > number_at(whole, "elapsed_ms"))
        json_object_set(whole, "elapsed_ms", json_object_get(shard, "elapsed_ms"));
}

static int by_id(const void *a, const void *b)
{
    const json_t *x = *(json_t *const *)a, *y = *(json_t *const *)b;
    int order = strcmp(text_at(x, "id"), text_at(y, "id"));

    return order != 0 ? order : strcmp(text_at(x, "dialect"), text_at(y, "dialect"));
}

/* False unless each planned case is there once. */
static bool sort_cases(json_t *whole)
{
    const json_t *cases = json_object_get(whole, "cases");
    size_t count = json_array_size(cases);
    json_t **order = xcalloc(count + 1, sizeof(*order)), *sorted = json_array();
    bool complete = (double)count == number_at(json_object_get(whole, "plan"), "count");

    for (size_t i = 0; i < count; i++)
        order[i] = json_array_get(cases, i);
    qsort(order, count, sizeof(*order), by_id);
    for (size_t i = 0; i < count; i++) {
        complete &= i == 0 || by_id(&order[i - 1], &order[i]) != 0;
        json_array_append(sorted, order[i]);
    }
    json_object_set_new(whole, "cases", sorted);
    free(order);
    return complete;
}

/* The only shard of `first`'s run with this index. */
static json_t *find_shard(const json_t *results, const json_t *first, size_t index)
{
    json_t *result, *found = NULL;
    size_t i, count = 0;

    json_array_foreach(results, i, result)
        if (same_run(first, result) && number_at(shard_of(result), "index") == (double)index) {
            found = result;
            count++;
        }
    if (count == 1)
        return found;
    char *label = summary_label(first);
    log_line("shard %zu/%.0f of %s is %s", index, number_at(shard_of(first), "count"), label,
             count > 1 ? "repeated"
                       : "missing; shards belong together only if their target, flags and cases agree");
    free(label);
    return NULL;
}

static json_t *join(const json_t *results, const json_t *first)
{
    json_t *whole = json_deep_copy(find_shard(results, first, 1));

    for (size_t index = 2; whole && (double)index <= number_at(shard_of(first), "count"); index++) {
        json_t *shard = find_shard(results, first, index);

        if (!shard)
            goto fail;
        add_shard(whole, shard);
    }
    if (!whole)
        return NULL;
    if (!sort_cases(whole)) {
        log_line("the shards do not hold each of the run's cases exactly once");
        goto fail;
    }
    json_object_del(json_object_get(whole, "partial"), "shard");
    if (json_object_size(json_object_get(whole, "partial")) == 0)
        json_object_set_new(whole, "partial", json_null());
    result_tally(whole);
    return whole;
fail:
    json_decref(whole);
    return NULL;
}

json_t *merge_shards(const json_t *results)
{
    json_t *runs = json_array(), *result;
    size_t i;

    json_array_foreach(results, i, result) {
        bool joined = false;

        for (size_t earlier = 0; earlier < i; earlier++)
            joined |= same_run(json_array_get(results, earlier), result);
        if (!joined && json_array_append_new(runs, shard_of(result) ? join(results, result)
                                                                    : json_incref(result)) != 0) {
            json_decref(runs);
            return NULL;
        }
    }
    return runs;
}
