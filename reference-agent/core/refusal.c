#include "core/refusal.h"

static const struct {
    enum refusal_kind kind;
    const char *message;
} refusals[] = { { KIND_NONE, "" },
#define X(name, kind, message) { KIND_##kind, (message) },
                 REFUSALS(X)
#undef X
};

enum refusal_kind refusal_kind(enum refusal refusal)
{
    return refusals[refusal].kind;
}

const char *refusal_message(enum refusal refusal)
{
    return refusals[refusal].message;
}
