#include "faults/faults.h"

#include <string.h>

#include "common/log.h"
#include "faults/journal.h"
#include "faults/layer.h"

struct faults {
    struct layer *layers;
    size_t layer_count;
    struct journal *journal;
    struct service *service;
    struct wire *wire;
};

static const struct fault *const tables[] = { request_faults, kernel_faults,    event_faults,
                                              wire_faults,    lifecycle_faults, variable_faults,
                                              command_faults, template_faults,  legal_faults };

static const struct fault *find(const char *name)
{
    for (size_t i = 0; i < COUNT(tables); i++)
        for (const struct fault *fault = tables[i]; fault->name; fault++)
            if (strcmp(fault->name, name) == 0)
                return fault;
    log_line("there is no fault named '%s'; --list-faults lists them", name);
    return NULL;
}

void faults_list(FILE *out)
{
    static const char *const over_grpc[] = { "", " [warning over gRPC]", " [allowed over gRPC]" };
    static const char *const over_http[] = { "", " [warning over HTTP]", " [allowed over HTTP]" };

    for (size_t i = 0; i < COUNT(tables); i++)
        for (const struct fault *fault = tables[i]; fault->name; fault++)
            fprintf(out, "%-31s %s%s%s\n", fault->name, fault->summary, over_grpc[fault->over_grpc],
                    over_http[fault->over_http]);
}

struct faults *faults_new(struct agent *agent, const struct token *token)
{
    const struct options *options = agent->options;
    struct faults *faults = NEW(struct faults);

    faults->service = core_service();
    faults->layers = xcalloc(options->fault_count + 1, sizeof(*faults->layers));
    while (faults->layer_count < options->fault_count) {
        const struct fault *fault = find(options->faults[faults->layer_count]);
        struct layer *layer = &faults->layers[faults->layer_count++];

        if (!fault)
            goto fail;
        log_line("misbehaving on purpose (%s): %s", fault->name, fault->summary);
        *layer = (struct layer){ .fault = fault, .agent = agent, .token = token };
        layer_wrap_service(layer, faults->service);
        layer_wrap_wire(layer, faults->wire);
        faults->service = &layer->service;
        faults->wire = &layer->wire;
    }
    if (options->journal) {
        faults->journal = journal_new(options->journal, faults->wire);
        if (!faults->journal)
            goto fail;
        faults->wire = journal_wire(faults->journal);
    }
    return faults;
fail:
    faults_free(faults);
    return NULL;
}

void faults_free(struct faults *faults)
{
    if (!faults)
        return;
    for (size_t i = 0; i < faults->layer_count; i++) {
        vars_clear(&faults->layers[i].vars);
        free(faults->layers[i].text);
    }
    journal_free(faults->journal);
    free(faults->layers);
    free(faults);
}

struct service *faults_service(struct faults *faults)
{
    return faults->service;
}

struct wire *faults_wire(struct faults *faults)
{
    return faults->wire;
}
