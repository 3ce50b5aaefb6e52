// Linked into sanitized programs. GLFW and SDL unload the GL driver as they close. ASan would then
// report what the driver keeps in its globals, and TSan stops when a library that it ignores goes.
__attribute__((visibility("default"))) int dlclose(void* library) {
  (void)library;
  return 0;
}
