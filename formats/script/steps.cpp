// The fields of each type of step.
#include "formats/base/limits.hpp"
#include "formats/base/names.hpp"
#include "formats/scene_codecs.hpp"
#include "formats/script/codecs.hpp"

namespace flipbook::core {

bool StepTrack::operator==(const StepTrack&) const = default;
bool ScriptStep::operator==(const ScriptStep&) const = default;

namespace codec {
namespace {

using S = ScriptStep;
using StepFields = Fields<S>;
constexpr Presence required = Presence::required;

Field<S> duration_field(const char* doc, Presence presence = Presence::optional) {
  return {"duration", &S::duration, optional(step_duration()), doc, presence};
}

StepFields timed_fields(const char* doc) {
  return {duration_field(doc),
          {"ease", &S::ease, optional(ease()), "Else smoothstep, or linear at a speed."}};
}

Field<S> unit_field() {
  return {"unit", &S::unit, choice<StepUnit>("unit", {"pixels", "tiles"}),
          "Of the points that this step writes out."};
}

Field<S> speed_field() {
  return {"speed", &S::speed, optional(either(pixels_a_second(), label_text())),
          "A name from speeds, or pixels a second."};
}

StepFields way_fields() {
  return {{"to", &S::to, optional(spot()), "Where it ends."},
          {"path", &S::path, list(spot()), "The points that a curve takes it through."},
          unit_field(),
          speed_field()};
}

// In 0.1.0 a game was free to have a `when` of its own, so one that is no condition is left to it.
void read_own_step(const Json& json, Value value, Reader& reader) {
  read_record(json, value, reader);
  const Json& when = json["when"];
  if (!when.string() && !when.boolean()) return;
  const Status parsed =
      assign(as<S>(value.address).when,
             parse_expression(when.string() ? when.text() : format_json_line(when)));
  const Reader::Step step(reader, "when");
  if (!parsed) reader.warning(parsed.error().message + "; so the step always runs");
}

// A table for each type, in the order of StepType.
struct StepTables {
  StepTables() {
    add_flow();
    add_dialogue();
    add_actors();
    add_view();
    // Any other type may be the game's, and has only the fields that every step has.
    const StepFields own{{"type", &S::own_type, label_text(), "What the step does.", required},
                         duration_field("In milliseconds.")};
    Codec<S>& table = tables.emplace_back(record(own + placing));
    table.open = true;
    table.parse = read_own_step;
  }

  void add(const char* name, const char* doc, const StepFields& fields = {}) {
    tables.push_back(record(StepFields{tag("type", name, doc)} + fields + condition + placing));
  }

  void add_flow() {
    add("wait", "Lets time pass.", {duration_field("In milliseconds.", required)});
    add("waitForInput", "Waits for advance.");
    add("sync", "Waits for all that runs.");
    add("end", "Goes to the end of the script.");
    add("label", "A place to jump to.", {{"name", &S::name, label_text(), "Unique.", required}});
    add("goto", "Jumps.", {{"label", &S::go_to, label_text(), "Where to.", required}});
    add("if", "Jumps according to when, or to a flag.",
        {{"flag", &S::flag, label_text(), "Its name."},
         {"equals", &S::equals, flag_value(), "A flag that is not set equals false."},
         {"goto", &S::go_to, label_text(), "The label to go to when it does."},
         {"else", &S::otherwise, label_text(), "The label to go to when it does not."}});
    add("set", "Gives a flag a value.",
        {{"flag", &S::flag, label_text(), "Its name.", required},
         {"to", &S::value, expression(), "An expression, such as gold - 10.", required}});
    add("call", "Runs another cutscene's steps, and returns.",
        {{"cutscene", &S::name, id(), "Its id.", required}});
  }

  void add_dialogue() {
    const StepFields line{
        {"speaker", &S::speaker, text(), "One of the cast; else the name above the box."},
        {"mood", &S::mood, label_text(), "Which of the speaker's portraits shows."},
        {"speakerLid", &S::speaker_lid, label_text(), "Translates the name."},
        {"text", &S::text, optional(text()), "What is said."},
        {"lid", &S::lid, label_text(), "Translates the text."},
        {"markup", &S::markup, boolean(), "Reads [b], [pause=300], {name} and the like."},
        {"portrait", &S::portrait, path(), "An image."},
        {"voice", &S::voice, path(), "A sound for the voice bus."}};
    const auto option = record<ChoiceOption>({
        {"text", &ChoiceOption::text, optional(text()), "What it reads."},
        {"lid", &ChoiceOption::lid, label_text(), "Translates the text."},
        {"goto", &ChoiceOption::go_to, label_text(), "A label; else the next step follows."},
        {"if", &ChoiceOption::if_flag, label_text(), "It is offered only while this flag is set."},
        {"when", &ChoiceOption::when, expression(), "It is offered only while this holds."},
        {"once", &ChoiceOption::once, boolean(), "Once it is taken, it is never offered again."},
    });
    const auto branch = optional(either(whole_number(1, 1000), label_text()));
    add("say", "Shows a line until advance closes it.",
        line + StepFields{duration_field("It closes by itself after this long.")});
    add("choice", "Asks, and jumps by the answer.",
        line + StepFields{{"options", &S::options, list(option), "The answers.", required},
                          {"skipBranch", &S::skip_branch, branch,
                           "The option that a skip takes, from 1; else a skip stops here."}});
    add("dialog", "Waits for the game's own dialogue system.",
        {{"id", &S::name, label_text(), "Which of the game's dialogues.", required},
         {"skipBranch", &S::skip_branch, branch,
          "On a skip: a number for the game, or a label to go to."}});
    add("token", "Fires a token.",
        {{"token", &S::token, token_text(false), "VERB or VERB:arg|arg|name=value.", required}});
    const Field<S> scene{"scene", &S::name, id(), "Its id.", required};
    add("playScene", "Plays a scene to its end.", {scene});
    add("rewindScene", "Rewinds a scene to its start.",
        {scene,
         {"speed", &S::rewind_speed, number(min_rewind_speed, max_rewind_speed),
          "Times its normal pace."}});
  }

  void add_actors() {
    const Field<S> actor{"actor", &S::actor, label_text(), "Its name.", required};
    const Field<S> direction{"direction", &S::direction, optional(facing()), "Which way it faces."};
    const Field<S> end_animation{"endAnimation", &S::end_animation, label_text(),
                                 "Once it is there; else idle."};
    const StepFields put{
        actor, {"at", &S::to, optional(spot()), "Where.", required}, unit_field(), direction};
    add("move", "Takes an actor somewhere.",
        StepFields{actor} + way_fields() + timed_fields("In milliseconds; else it walks.") +
            StepFields{{"animation", &S::animation, label_text(), "On the way; else walk or run."},
                       end_animation});
    add("route", "Takes an actor along tiles.",
        {actor,
         {"route", &S::route, list(route_item()), "What it does, in turn.", required},
         speed_field(),
         end_animation});
    add("place", "Puts an actor somewhere at once.", put);
    add("spawn", "Brings an actor in, and tells the game.",
        put + StepFields{{"prefab", &S::prefab, label_text(), "What the game should make."}});
    add("despawn", "Hides an actor, and tells the game.", {actor});
    add("face", "Turns an actor.",
        {actor, direction, {"to", &S::to, optional(spot()), "What it looks at."}, unit_field()});
    add("animate", "Sets an actor's animation.",
        {actor, {"animation", &S::animation, label_text(), "Its name.", required}});
    add("emote", "Shows a sign over an actor.",
        {actor,
         {"emote", &S::emote, label_text(), "Its name.", required},
         duration_field("In milliseconds; else 1000.")});
  }

  void add_view() {
    add("camera", "Moves and zooms the camera.",
        way_fields() + timed_fields("In milliseconds; else 1200.") +
            StepFields{{"by", &S::by, optional(spot_point()), "How far from where it is."},
                       {"follow", &S::follow, label_text(), "An actor to ease onto and stay with."},
                       {"zoom", &S::zoom, optional(number(min_zoom, max_zoom)), "2 is closer."}});
    add("cameraBack", "Returns the camera to where the game had it.",
        timed_fields("In milliseconds; else 1200.") + StepFields{speed_field()});
    add("shake", "Shakes the camera.",
        timed_fields("In milliseconds; else 500.") +
            StepFields{{"intensity", &S::intensity, number(0, 10'000), "In pixels, at first."}});
    add("fade", "Covers or uncovers the picture.",
        timed_fields("In milliseconds; else 500.") +
            StepFields{{"to", &S::fade_to, choice<FadeTo>("fade", {"out", "in"}),
                        "in starts from opaque."},
                       {"color", &S::color, optional(color()), "Else the last fade's, or black."}});
    add("flash", "Covers the picture at once, and clears.",
        timed_fields("In milliseconds; else 300.") +
            StepFields{{"color", &S::color, optional(color()), "Else white."}});
    add("letterbox", "Slides bars in or out.",
        timed_fields("In milliseconds; else 400.") +
            StepFields{{"on", &S::on, boolean(), "False takes them away."},
                       {"height", &S::height, number(0, max_image_side),
                        "Of each bar: pixels or, under 1, a share of the stage."}});
    const auto track = record<StepTrack>({
        {"id", &StepTrack::id, text(), "A name for people."},
        {"actions", &StepTrack::actions, list(reference<S>("step", step_shape)),
         "Steps, each with a start.", required},
    });
    add("timeline", "Starts steps at set times.",
        {{"tracks", &S::tracks, list(track), "They all run at once.", required}});
  }

  const StepFields condition{{"when", &S::when, expression(),
                              "It is passed over unless this holds; an if branches on it."}};
  const StepFields placing{
      {"parallel", &S::parallel, boolean(), "The next step starts without waiting for it."},
      {"start", &S::start, milliseconds(), "In a timeline: when it starts."},
      {"pause", &S::pause, boolean(),
       "In a timeline: whether a dialogue, input wait or scene stops its clock."}};
  std::vector<Codec<S>> tables;
};

}  // namespace

const Shape& step_shape() {
  static const auto instance = tagged<&S::type>("step type", StepTables().tables);
  return instance;
}

}  // namespace codec

bool may_be_own_type(std::string_view name) {
  return equal_ignoring_case(name, "set") || equal_ignoring_case(name, "call");
}

const std::vector<std::string>& step_type_names() {
  return codec::step_shape().names;
}

}  // namespace flipbook::core
