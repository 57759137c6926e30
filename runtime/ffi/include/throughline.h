// Throughline's runtime. Made from runtime/ffi/src by `UPDATE_EXPECT=1 cargo test -p throughline-ffi`.
//
// - A function that can fail returns null, or an error for you to free. Its results are then null or 0.
// - Text is UTF-8, and ends with a NUL unless it is a ThroughlineText.
// - What a session hands out is its own, and lasts until the next call on that session.
// - A pointer must be valid or null. Null is an error, except where a function says what it means.
// - A function keeps nothing that it is given, but for an oracle and its context.

#ifndef THROUGHLINE_H
#define THROUGHLINE_H

#include <stddef.h>
#include <stdint.h>

// An editor is attached.
#define THROUGHLINE_LINK_ATTACHED 1

// It has paused the game. No time passes in the session, and the game should keep its own world still too.
#define THROUGHLINE_LINK_PAUSED 2

// In this update, the content has changed. Ask for the scene again to show an edit of the level.
#define THROUGHLINE_LINK_RELOADED 4

// In this update, the game has been put in another state. The outputs restage it, and send each player to their place.
#define THROUGHLINE_LINK_RESTORED 8

// What an animated value is, and so where it is kept. Later versions may add more.
enum ThroughlineKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // `numbers[0]` is 1 or 0.
  THROUGHLINE_KIND_BOOL = 0,
  // It is `numbers[0]`.
  THROUGHLINE_KIND_NUMBER = 1,
  // X, Y and Z in metres, with Y up.
  THROUGHLINE_KIND_VECTOR = 2,
  // sRGB red, green and blue, and alpha, each from 0 to 1.
  THROUGHLINE_KIND_COLOUR = 3,
  // A unit quaternion: x, y, z, w.
  THROUGHLINE_KIND_ROTATION = 4,
  // It is `text`.
  THROUGHLINE_KIND_TEXT = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ThroughlineKind ThroughlineKind;
#else
typedef uint32_t ThroughlineKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What kind of thing went wrong. Later versions may add more.
enum ThroughlineFault
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // There was no error.
  THROUGHLINE_FAULT_NONE = 0,
  // A pointer is null, text is not UTF-8, or JSON is not an input or a query.
  THROUGHLINE_FAULT_ARGUMENT = 1,
  // The bytes are not a bundle, it does not compile, or it lacks that language.
  THROUGHLINE_FAULT_BUNDLE = 2,
  // The text is not a save game.
  THROUGHLINE_FAULT_SAVE = 3,
  // The session refused an input, a query or a time, and is unchanged.
  THROUGHLINE_FAULT_REFUSED = 4,
  // The session is in another call: on another thread, or the one that is asking your oracle.
  THROUGHLINE_FAULT_BUSY = 5,
  // Throughline has a bug. A session that met one refuses every later call, and can only be freed.
  THROUGHLINE_FAULT_BUG = 6,
  // The live link cannot be turned on: the bundle is a release, the code is not one, or the address is taken.
  THROUGHLINE_FAULT_LINK = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum ThroughlineFault ThroughlineFault;
#else
typedef uint32_t ThroughlineFault;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Plays timelines from a server's outputs. It can move between threads, and takes one call at a time.
typedef struct ThroughlineClient ThroughlineClient;

// Why a call failed. Free it with `throughline_error_free`.
typedef struct ThroughlineError ThroughlineError;

// Waits for an editor, and keeps that in step with a session. It has a thread of its own.
typedef struct ThroughlineLink ThroughlineLink;

// A compiled project. Any number of sessions, on any threads, can share it.
typedef struct ThroughlineProgram ThroughlineProgram;

// One running game. It can move between threads, and takes one call at a time.
typedef struct ThroughlineSession ThroughlineSession;

// UTF-8 that has a length, and no NUL at its end.
typedef struct {
  const char *bytes;
  size_t length;
} ThroughlineText;

// A property that a timeline has set.
typedef struct {
  // The object's id.
  ThroughlineText object;
  // "position", "rotation", "scale", "colour", "transparency", "visible", "text", or an attribute's name.
  // Transforms are local to the object's parent.
  ThroughlineText property;
  double numbers[4];
  ThroughlineText text;
  ThroughlineKind kind;
} ThroughlineAnimated;

// Answers a call of one of the game's functions, such as `{"event": "ask", "function": "price_of", "args": ["pie"]}`.
// It returns a JSON value, which must last until the callback is next called or the session's call returns. Null, or
// anything that is not a value, becomes an `error` output. It must not throw, or jump out.
typedef const char *(*ThroughlineOracle)(void *context, const char *question);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Lists every property that a timeline has set, as the player `viewer` sees it now, or with null, as the server has it.
ThroughlineError *throughline_session_animated(ThroughlineSession *session,
                                               const uint32_t *viewer,
                                               const ThroughlineAnimated **values,
                                               size_t *count);

// Makes a client, for the same content as its server has.
ThroughlineError *throughline_client_new(const ThroughlineProgram *program, ThroughlineClient **client);

// Frees a client, which must not be in a call. Null is passed over.
void throughline_client_free(ThroughlineClient *client);

// Takes note of one of the server's outputs, as `throughline_session_next_output` gave it.
ThroughlineError *throughline_client_observe(ThroughlineClient *client, const char *output);

// Lets time pass between outputs. It never goes back.
ThroughlineError *throughline_client_advance(ThroughlineClient *client, int64_t microseconds);

// Says where the game has moved an object, for the shots that follow it. `position` is three numbers, and `rotation`
// four, or null.
ThroughlineError *throughline_client_pose(ThroughlineClient *client,
                                          const char *object,
                                          const float *position,
                                          const float *rotation);

// As `throughline_session_animated`.
ThroughlineError *throughline_client_animated(ThroughlineClient *client,
                                              const uint32_t *viewer,
                                              const ThroughlineAnimated **values,
                                              size_t *count);

// Gives the JSON that the query `cutscene` would, for the player `viewer`, or with null, for everyone.
ThroughlineError *throughline_client_cutscene(ThroughlineClient *client, const uint32_t *viewer, const char **answer);

// What kind of error it is.
ThroughlineFault throughline_error_fault(const ThroughlineError *error);

// The error in words. They last until it is freed.
const char *throughline_error_message(const ThroughlineError *error);

// Frees an error. Null is passed over.
void throughline_error_free(ThroughlineError *error);

// Listens for an editor that shows the pairing code `code`. `address` is such as "0.0.0.0:47474", or null for
// "127.0.0.1:47474", which only this machine can reach. It fails for a release bundle. Unless `port` is null, it gets
// the port, which the system chooses if the address has 0.
ThroughlineError *throughline_link_listen(const ThroughlineProgram *program,
                                          const char *code,
                                          const char *address,
                                          ThroughlineLink **link,
                                          uint16_t *port);

// Tells the editor what has been done to the session, and does what the editor asks. Call it once in each frame, paused
// or not. It never waits. Unless `status` is null, it gets the sum of the `THROUGHLINE_LINK_` flags that hold.
ThroughlineError *throughline_link_update(ThroughlineLink *link, ThroughlineSession *session, uint32_t *status);

// Detaches the editor, stops listening, and frees a link. Null is passed over.
void throughline_link_free(ThroughlineLink *link);

// Sets what answers for the game's own functions, or with null, that nothing does. It is called within
// `throughline_session_apply` and `throughline_session_advance`, on their thread, and is given `context`.
ThroughlineError *throughline_session_set_oracle(ThroughlineSession *session, ThroughlineOracle oracle, void *context);

// Compiles the file that `throughline export bundle` writes. `language` is a code such as "fr", or null for the
// project's own.
ThroughlineError *throughline_program_load(const uint8_t *bundle,
                                           size_t length,
                                           const char *language,
                                           ThroughlineProgram **program);

// Frees a program. Its sessions go on working. Null is passed over.
void throughline_program_free(ThroughlineProgram *program);

// Starts a game. The seed decides every roll of chance.
ThroughlineError *throughline_session_new(const ThroughlineProgram *program,
                                          uint64_t seed,
                                          ThroughlineSession **session);

// Goes on from a save game, in the same content or in a later version of it. Unless `lost` is null, it gets a JSON
// array that says what the save holds that no longer exists. The new session has no oracle.
ThroughlineError *throughline_session_restore(const ThroughlineProgram *program,
                                              const char *save,
                                              ThroughlineSession **session,
                                              const char **lost);

// Goes on from this very moment in edited content, or in another language. Unless `lost` is null, it gets a JSON array
// that says what no longer exists.
ThroughlineError *throughline_session_reload(ThroughlineSession *session,
                                             const ThroughlineProgram *program,
                                             const char **lost);

// Frees a session, which must not be in a call. Null is passed over.
void throughline_session_free(ThroughlineSession *session);

// Tells the session what happened, as in `{"input": "walk", "player": 1, "to": [0, 0.9, 2]}`. Unless `receipt` is
// null, it gets a JSON object whose `run` is the run that a `run` input started, or null.
ThroughlineError *throughline_session_apply(ThroughlineSession *session, const char *input, const char **receipt);

// Lets up to a day pass. Everything that falls due happens at its own exact time.
ThroughlineError *throughline_session_advance(ThroughlineSession *session, int64_t microseconds);

// Takes the oldest output, as a JSON object. With none left, `output` gets null.
ThroughlineError *throughline_session_next_output(ThroughlineSession *session, const char **output);

// Asks something that changes nothing, as in `{"query": "hud", "player": 1}`. The answer is JSON. An id or a player
// that is not there is an error, which suggests the nearest id.
ThroughlineError *throughline_session_ask(ThroughlineSession *session, const char *query, const char **answer);

// As `throughline_session_ask`, but most queries answer with null or an empty list where an id is not there.
ThroughlineError *throughline_session_query(ThroughlineSession *session, const char *query, const char **answer);

// Writes this moment of the game as text, without the outputs that are still to be taken.
ThroughlineError *throughline_session_save(ThroughlineSession *session, const char **save);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* THROUGHLINE_H */
