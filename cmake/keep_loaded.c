// Linked into programs that are built with ASan. GLFW and SDL unload the GL driver as they close,
// and what the driver keeps in its globals would then be reported as leaked.
__attribute__((visibility("default"))) int dlclose(void* library) {
  (void)library;
  return 0;
}
