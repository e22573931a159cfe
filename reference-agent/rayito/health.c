/* HealthService.Health. */
#include "common/clock.h"
#include "common/json.h"
#include "rayito/dialect.h"

void serve_health(const struct call *call)
{
    const struct rayito *rayito = call->rayito;
    Rayito__HealthResponse health = RAYITO__HEALTH_RESPONSE__INIT;
    Rayito__LifecycleState lifetime = RAYITO__LIFECYCLE_STATE__INIT;
    json_t *metadata = rayito->payload.metadata, *value;
    const char *key;

    health.agent_ready = call->tenant && rayito->lifecycle.phase != PHASE_TERMINATING;
    health.kernel_ready = call->tenant && sandbox_ready(call->tenant->sandbox);
    health.agent_version = pb_bytes(str_from(rayito->generation->version));
    health.uptime_ms = clock_monotonic_ms() - rayito->agent->started_ms;
    health.sandbox_id = pb_bytes(str_from(rayito->payload.sandbox_id));
    health.resume_generation = rayito->lifecycle.resume_generation;
    health.clock_offset_ms = rayito->clock_offset_ms;
    health.kernel_state_lost = rayito->kernel_state_lost;
    health.hook_anomalies = rayito->lifecycle.anomalies;
    health.metadata = arena_alloc(call->arena, json_object_size(metadata) + 1, sizeof(*health.metadata));
    json_object_foreach(metadata, key, value)
        health.metadata[health.n_metadata++] = pb_entry(call->arena, str_from(key), json_str(value));
    if (rayito->generation->health_has_lifecycle) {
        deadline_describe(rayito, &lifetime);
        health.lifecycle = &lifetime;
        health.egress_enforcement = RAYITO__EGRESS_ENFORCEMENT__NONE;
        health.cpu_count = rayito->cpu_count;
        health.memory_total_bytes = rayito->memory_bytes;
    }
    finish_with(call->outlet, &health.base);
}
