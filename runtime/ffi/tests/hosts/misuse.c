// Calls the library in every wrong way that it promises to survive. Its argument is a bundle's text.

#include <stdio.h>
#include <string.h>

#include "throughline.h"

static int failures;

static void expect(int line, ThroughlineError *error, ThroughlineFault fault, const char *words) {
    if (throughline_error_fault(error) != fault || !strstr(throughline_error_message(error), words)) {
        printf("line %d: fault %u: %s\n", line, throughline_error_fault(error), throughline_error_message(error));
        failures++;
    }
    throughline_error_free(error);
}

#define FAILS(call, fault, words) expect(__LINE__, throughline_##call, THROUGHLINE_FAULT_##fault, words)
#define WORKS(call) FAILS(call, NONE, "")
#define HOLDS(condition) ((condition) ? 0 : printf("line %d: not so\n", __LINE__ + 0 * failures++))

static const char *price_of(void *session, const char *question) {
    HOLDS(strcmp(question, "{\"event\":\"ask\",\"function\":\"price_of\",\"args\":[\"pie\"]}") == 0);
    FAILS(session_advance(session, 1), BUSY, "another call");
    return "12";
}

static const char *gibberish(void *context, const char *question) {
    (void)question;
    return context;
}

static int says(ThroughlineSession *session, const char *words) {
    const char *output;
    int found = 0;
    do {
        WORKS(session_next_output(session, &output));
        found |= output && strstr(output, words);
    } while (output);
    return found;
}

static void ask_and_follow(ThroughlineProgram *program) {
    ThroughlineSession *session;
    ThroughlineClient *client;
    ThroughlineLink *link;
    const ThroughlineAnimated *values;
    const char *text;
    size_t count;

    WORKS(session_new(program, 0, &session));
    WORKS(session_apply(session, "{\"input\":\"join\",\"player\":1.0,\"at\":[0,0,0]}", NULL));
    FAILS(session_apply(session, "{\"input\":\"leave\",\"player\":1.5}", NULL), ARGUMENT, "whole number");
    FAILS(session_query(session, "{\"query\":\"scene\",\"level\":\"shopp\"}", &text), REFUSED, "`shop`");
    FAILS(session_ask(session, "{\"query\":\"variable\",\"variable\":\"prise\"}", &text), REFUSED, "`price`");
    WORKS(session_query(session, "{\"query\":\"variable\",\"variable\":\"prise\"}", &text));
    HOLDS(strcmp(text, "null") == 0);
    FAILS(session_reload(session, NULL, NULL), ARGUMENT, "program");
    WORKS(session_reload(session, program, &text));
    HOLDS(strcmp(text, "[]") == 0);

    WORKS(client_new(program, &client));
    WORKS(session_apply(session, "{\"input\":\"run\",\"timeline\":\"ask\"}", NULL));
    while (WORKS(session_next_output(session, &text)), text) WORKS(client_observe(client, text));
    FAILS(client_observe(client, "{"), ARGUMENT, "output");
    FAILS(client_pose(client, "sign", NULL, NULL), ARGUMENT, "position");
    FAILS(client_advance(NULL, 1), ARGUMENT, "client");
    WORKS(client_animated(client, NULL, &values, &count));
    HOLDS(count == 1 && values[0].kind == THROUGHLINE_KIND_TEXT);
    throughline_client_free(client);

    FAILS(link_listen(program, "K7QM-2XHD", NULL, &link, NULL), LINK, "release");
    FAILS(link_update(link, session, NULL), ARGUMENT, "link");
    throughline_link_free(link);
    throughline_session_free(session);
}

int main(int count, char **arguments) {
    const uint8_t *bundle = (const uint8_t *)arguments[count - 1];
    size_t length = strlen(arguments[count - 1]), values_count;
    ThroughlineProgram *program;
    ThroughlineSession *session, *other;
    const ThroughlineAnimated *values;
    const char *text;

    FAILS(program_load(NULL, 0, NULL, &program), ARGUMENT, "`bundle` is null");
    HOLDS(program == NULL);
    FAILS(program_load(bundle, length, NULL, NULL), ARGUMENT, "`program` is null");
    FAILS(program_load(bundle, 0, NULL, &program), BUNDLE, "not a bundle");
    FAILS(program_load(bundle + 1, length - 1, NULL, &program), BUNDLE, "not a bundle");
    FAILS(program_load(bundle, length - 9, NULL, &program), BUNDLE, "damaged");
    FAILS(program_load(bundle, length, "fr", &program), BUNDLE, "no translation into `fr`");
    FAILS(program_load(bundle, length, "\xff", &program), ARGUMENT, "`language` is not UTF-8");
    WORKS(program_load(bundle, length, NULL, &program));
    ask_and_follow(program);

    FAILS(session_new(NULL, 0, &session), ARGUMENT, "`program` is null");
    FAILS(session_new(program, 0, NULL), ARGUMENT, "`session` is null");
    WORKS(session_new(program, 0, &session));
    FAILS(session_restore(program, NULL, &other, NULL), ARGUMENT, "`save` is null");
    FAILS(session_restore(program, "nonsense", &other, &text), SAVE, "not a save game");
    FAILS(session_restore(program, "(version: 99)", &other, &text), SAVE, "version 99");
    WORKS(session_save(session, &text));
    WORKS(session_restore(program, text, &other, &text));
    HOLDS(strcmp(text, "[]") == 0);
    throughline_session_free(other);
    throughline_program_free(program);

    FAILS(session_apply(NULL, "{\"input\":\"next\"}", NULL), ARGUMENT, "`session` is null");
    FAILS(session_apply(session, NULL, NULL), ARGUMENT, "`input` is null");
    FAILS(session_apply(session, "{\"input\":\"\xc3\x28\"}", NULL), ARGUMENT, "not UTF-8");
    FAILS(session_apply(session, "{\"input\":\"fly\"}", NULL), ARGUMENT, "unknown variant `fly`");
    FAILS(session_apply(session, "{\"input\":\"next\",\"bye\":1}", NULL), ARGUMENT, "unknown field `bye`");
    FAILS(session_apply(session, "{\"input\":\"signal\",\"signal\":\"a\\u0000b\"}", NULL), REFUSED, "`a\\0b`");
    FAILS(session_apply(session, "{\"input\":\"join\",\"player\":1,\"at\":[1e99,0,0]}", NULL), REFUSED, "finite");
    FAILS(session_advance(NULL, 1), ARGUMENT, "null");
    FAILS(session_advance(session, -1), REFUSED, "time passes");
    FAILS(session_advance(session, INT64_MAX), REFUSED, "time passes");
    FAILS(session_next_output(session, NULL), ARGUMENT, "`output` is null");
    FAILS(session_query(session, "[", &text), ARGUMENT, "`query`");
    FAILS(session_query(session, "{\"query\":\"now\"}", NULL), ARGUMENT, "`answer` is null");
    FAILS(session_save(session, NULL), ARGUMENT, "`save` is null");
    FAILS(session_animated(session, NULL, NULL, &values_count), ARGUMENT, "`values` is null");
    FAILS(session_set_oracle(NULL, NULL, NULL), ARGUMENT, "null");

    const char *ask = "{\"input\":\"run\",\"timeline\":\"ask\"}";
    WORKS(session_set_oracle(session, price_of, session));
    WORKS(session_apply(session, ask, &text));
    HOLDS(strstr(text, "{\"run\":") == text && !strstr(text, "null"));
    HOLDS(says(session, "\"value\":12"));
    WORKS(session_animated(session, NULL, &values, &values_count));
    HOLDS(values_count == 1 && values->kind == THROUGHLINE_KIND_TEXT && values->text.length == 5);
    HOLDS(memcmp(values->text.bytes, "Pi\xc3\xa9s", 5) == 0);
    for (int answer = 0; answer < 2; answer++) {
        WORKS(session_set_oracle(session, gibberish, answer ? "\xff" : NULL));
        WORKS(session_apply(session, ask, NULL));
        HOLDS(says(session, "\"event\":\"error\""));
    }

    throughline_session_free(session);
    throughline_session_free(NULL);
    throughline_program_free(NULL);
    return failures;
}
