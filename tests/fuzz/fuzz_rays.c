// Fuzzes `rayprobe cast`. An input is a file of rays, as JSON lines or CSV.
#include "folder.h"

#include <jansson.h>
#include <stdlib.h>

#include "commands/command.h"

// JSON has no NaN or infinity, so a line that jansson takes holds only finite numbers.
static void check_answer(const char *line, size_t length)
{
    json_t *answer = json_loadb(line, length, JSON_DECODE_INT_AS_REAL, NULL);
    REQUIRE(json_is_array(json_object_get(answer, "hits")) ||
            json_is_boolean(json_object_get(answer, "blocked")));
    json_decref(answer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static char *const queries[] = {"closest", "all", "any", "through"};
    path scene = path_in_folder("level.json");
    char *query = queries[size % COUNT_OF(queries)];
    char *arguments[] = {scene.text, "-", "--threads", "1", "--query", query, NULL};
    outcome ended = run_on_input(cast_command.run, arguments, data, size);

    REQUIRE(is_text(ended.results.bytes, ended.results.size, "\n"));
    for (const char *line = ended.results.bytes; *line;) {
        const char *end = strchr(line, '\n');
        REQUIRE(end);
        check_answer(line, (size_t)(end - line));
        line = end + 1;
    }
    free(ended.results.bytes);
    free(ended.messages.bytes);
    return 0;
}
