// The runtime's example `manor`, in C: a ghost plays the first two missions of that sample, and prints each output.
//
//   cc manor.c -I../include -L../../../target/release -lthroughline_ffi -lm -o manor
//
// A real game reads the JSON with its own library. To need none, this looks for the few fields that it wants.

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "throughline.h"

enum { FRAMES_PER_SECOND = 50 };
static const uint32_t PLAYER = 1;
static const double METRES_PER_FRAME = 0.08;
static const float HALF_HEIGHT = 0.9f;

typedef struct { float x, y, z; } Point;

static ThroughlineProgram *program;
static ThroughlineSession *session;
static Point body;

static void fail(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    exit(1);
}

static void check(ThroughlineError *error) {
    if (error) fail(throughline_error_message(error));
}

static void apply(const char *format, ...) {
    char input[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(input, sizeof input, format, arguments);
    va_end(arguments);
    check(throughline_session_apply(session, input, NULL));
}

// The first three numbers after the last opening bracket of a run of them.
static Point point_in(const char *json) {
    Point point;
    json += strcspn(json, "[");
    if (sscanf(json + strspn(json, "["), "%f,%f,%f", &point.x, &point.y, &point.z) != 3) fail("no such place");
    return point;
}

static Point ask_where(const char *format, const char *id) {
    char query[256];
    const char *answer;
    snprintf(query, sizeof query, format, id);
    check(throughline_session_query(session, query, &answer));
    return point_in(answer);
}

static void put(const char *input, const char *field, Point at) {
    body = at;
    apply("{\"input\":\"%s\",\"player\":1,\"%s\":[%.9g,%.9g,%.9g]}", input, field, at.x, at.y, at.z);
}

static Point standing_on(Point feet) {
    return (Point){feet.x, feet.y + HALF_HEIGHT, feet.z};
}

static void frame(void) {
    check(throughline_session_advance(session, 1000000 / FRAMES_PER_SECOND));
    for (;;) {
        const char *output;
        char reply[128];
        check(throughline_session_next_output(session, &output));
        if (!output) return;
        puts(output);
        if (strstr(output, "{\"event\":\"teleport\"") == output) {
            put("teleport", "to", standing_on(point_in(strstr(output, "\"position\""))));
        } else if (sscanf(output, "{\"event\":\"awaiting\",\"reply\":\"%127[^\"]", reply) == 1) {
            apply("{\"input\":\"reply\",\"reply\":\"%s\"}", reply);
        }
    }
}

static void draw(void) {
    const ThroughlineAnimated *values;
    size_t count;
    check(throughline_session_animated(session, &PLAYER, &values, &count));
    for (size_t index = 0; index < count; index++) {
        ThroughlineAnimated it = values[index];
        if (it.kind != THROUGHLINE_KIND_NUMBER) continue;
        printf("%.*s of %.*s: %ld%%\n", (int)it.property.length, it.property.bytes, (int)it.object.length,
               it.object.bytes, (long)(it.numbers[0] * 100));
    }
}

static void end_step(void) {
    frame();
    draw();
}

// Moves a little in each frame, until it is there or has been sent elsewhere.
static Point glide(Point to) {
    for (;;) {
        double x = (double)to.x - body.x, z = (double)to.z - body.z;
        double share = fmin(METRES_PER_FRAME / sqrt(x * x + z * z), 1);
        Point moved = {body.x + (float)(x * share), body.y, body.z + (float)(z * share)};
        put("walk", "to", moved);
        frame();
        if (share == 1 || memcmp(&body, &moved, sizeof body) != 0) return to;
    }
}

static Point approach(const char *object) {
    return glide(ask_where("{\"query\":\"world_position\",\"object\":\"%s\"}", object));
}

static void visit(const char *volume) {
    glide(ask_where("{\"query\":\"volume_centre\",\"volume\":\"%s\"}", volume));
    end_step();
}

static void linger(int seconds) {
    for (int count = 0; count < seconds * FRAMES_PER_SECOND; count++) frame();
    end_step();
}

static void grab(const char *object) {
    Point at = approach(object);
    apply("{\"input\":\"grab\",\"player\":1,\"object\":\"%s\",\"at\":[%.9g,%.9g,%.9g]}", object, at.x, at.y, at.z);
    end_step();
}

static void use(const char *object) {
    approach(object);
    apply("{\"input\":\"use_on\",\"player\":1,\"object\":\"%s\"}", object);
    end_step();
}

static void checkpoint(void) {
    const char *save;
    ThroughlineSession *restored;
    check(throughline_session_save(session, &save));
    check(throughline_session_restore(program, save, &restored, NULL));
    throughline_session_free(session);
    session = restored;
    end_step();
}

static void load(const char *path) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    uint8_t *bundle = length < 0 ? NULL : malloc((size_t)length + 1);
    if (!bundle) fail("cannot read the bundle");
    rewind(file);
    check(throughline_program_load(bundle, fread(bundle, 1, (size_t)length, file), NULL, &program));
    free(bundle);
    fclose(file);
}

int main(int count, char **arguments) {
    if (count != 2) fail("usage: manor BUNDLE");
    load(arguments[1]);
    check(throughline_session_new(program, 7, &session));
    put("join", "at", standing_on(ask_where("{\"query\":\"%s\"}", "entrances")));

    visit("gathering");
    linger(7);
    grab("brass_key");
    use("lock_cabinet");
    visit("kitchen_threshold");
    linger(4);
    grab("dinner_plate");
    use("plate_rack");
    grab("kettle");
    checkpoint();
    use("kettle_hob");
    grab("soup_plate");
    use("plate_rack");
    linger(4);
    grab("kitchen_seal");
    use("kitchen_socket");
    linger(2);

    throughline_session_free(session);
    throughline_program_free(program);
    return 0;
}
