#include "core/vars.h"

#include <string.h>

#include "common/mem.h"

static struct var *find(const struct vars *vars, const char *name)
{
    for (size_t i = 0; i < vars->count; i++) {
        if (strcmp(vars->items[i].name, name) == 0)
            return &vars->items[i];
    }
    return NULL;
}

bool vars_add(struct vars *vars, struct str name, struct str value)
{
    size_t bytes = name.len + 1 + value.len;

    if (name.len == 0 || memchr(name.ptr, '=', name.len) || str_has_nul(name) || str_has_nul(value))
        return false;
    if (bytes > VARS_MAX_ENTRY_BYTES || vars->bytes + bytes > VARS_MAX_BYTES || vars->count >= VARS_MAX_COUNT)
        return false;

    struct var copy = { str_dup(name), str_dup(value) };

    vars_set(vars, copy.name, copy.value);
    free(copy.name);
    free(copy.value);
    return true;
}

void vars_set(struct vars *vars, const char *name, const char *value)
{
    struct var *var = find(vars, name);
    char *copy = xstrdup(value);

    vars->bytes += strlen(copy);
    if (var) {
        vars->bytes -= strlen(var->value);
        free(var->value);
        var->value = copy;
    } else {
        vars->bytes += strlen(name) + 1;
        PUSH(vars->items, vars->count) = (struct var){ xstrdup(name), copy };
    }
}

const char *vars_get(const struct vars *vars, const char *name)
{
    const struct var *var = find(vars, name);

    return var ? var->value : NULL;
}

void vars_merge(struct vars *vars, const struct vars *top)
{
    for (size_t i = 0; top && i < top->count; i++)
        vars_set(vars, top->items[i].name, top->items[i].value);
}

bool vars_equal(const struct vars *a, const struct vars *b)
{
    for (size_t i = 0; i < a->count; i++) {
        const char *other = vars_get(b, a->items[i].name);

        if (!other || strcmp(other, a->items[i].value) != 0)
            return false;
    }
    return a->count == b->count;
}

void vars_clear(struct vars *vars)
{
    for (size_t i = 0; i < vars->count; i++) {
        free(vars->items[i].name);
        free(vars->items[i].value);
    }
    free(vars->items);
    *vars = (struct vars){ 0 };
}
