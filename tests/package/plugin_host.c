/* Loads plug-ins so that their symbols could clash, and has each one sort.
 *
 *   plugin-host PLUGIN CONFIG_NAME PLUGIN CONFIG_NAME
 */
#include <dlfcn.h>
#include <stdio.h>

enum { PLUGINS = 2 };

static int fail(const char* message) {
  fprintf(stderr, "%s\n", message);
  return 1;
}

int main(int argc, char** argv) {
  if (argc != 1 + 2 * PLUGINS) return fail("Give two plug-ins, each with its config's name.");
  void* plugins[PLUGINS];
  for (int i = 0; i < PLUGINS; ++i) {
    plugins[i] = dlopen(argv[1 + 2 * i], RTLD_NOW | RTLD_GLOBAL);
    if (plugins[i] == NULL) return fail(dlerror());
    /* Equal runtimes would sort even if one stood in for the other. */
    if (dlsym(plugins[i], "hotsort_record_sort") != NULL) return fail("It exports its runtime.");
  }
  for (int i = 0; i < PLUGINS; ++i) {
    void (*sort)(const char*) = (void (*)(const char*))dlsym(plugins[i], "plugin_sort");
    if (sort == NULL) return fail(dlerror());
    sort(argv[2 + 2 * i]);
  }
  return 0;
}
