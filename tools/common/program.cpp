#include "tools/common/program.hpp"

#include "system/process.hpp"

namespace flipbook::core {

int run_program(std::string name, const std::function<int(Console&)>& body) {
  prepare_process();
  Console console(std::move(name));
  int status = 0;
  try {
    status = body(console);
  } catch (const std::bad_alloc&) {
    status = console.fail(limit_error("out of memory"));
  } catch (const std::exception& failure) {
    status = console.fail({.code = ErrorCode::io, .message = failure.what()});
  }
  if (!console.printed()) {
    const int unheard = console.fail(console.printed().error());
    if (status == 0) status = unheard;
  }
  console.end_progress();
  end_if_interrupted();
  return status;
}

std::function<bool()> cancel_on_signal() {
  catch_interrupts();
  return was_interrupted;
}

}  // namespace flipbook::core
