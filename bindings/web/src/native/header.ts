// flipbook.h, with its names in camel case. A test has the C++ compiler check every member,
// constant and parameter here against it.
import {
  array,
  bool,
  color,
  count64,
  double,
  enumeration,
  float,
  given,
  id64,
  int32,
  list,
  optional,
  pointer,
  seconds,
  struct,
  text,
  uint32,
} from "./c-types.js";

const size = uint32;
const address = uint32;
const playback = count64;
const rgba = array(float, 4);
const role = { cast: text, mood: text, color };

export const status = enumeration("FLIPBOOK_ERROR_", 1, [
  "not-found", "io", "invalid", "unsupported", "limit", "usage", "cancelled", "pending",
]);
export const audio = enumeration("FLIPBOOK_AUDIO_", 1, ["off", "pull"]);
export const action = enumeration("FLIPBOOK_ACTION_", 1, [
  "advance", "skip", "skipPress", "skipRelease", "up", "down",
]);
export const eventKind = enumeration("FLIPBOOK_EVENT_", 1, [
  "duck", "unduck", "start", "token", "hold", "end", "error", "warning", "reloaded",
  "lock", "unlock", "say", "choice", "chosen", "dialog", "closeDialog",
  "spawn", "despawn", "ready",
]);
export const endReason = enumeration("FLIPBOOK_END_", 1, [
  "finished", "skipped", "rewound", "stopped", "failed",
]);
export const phase = enumeration("FLIPBOOK_PHASE_", 0, ["idle", "loading", "playing", "holding"]);
export const listing = enumeration("FLIPBOOK_LIST_", 1, ["scenes", "cutscenes", "languages"]);
export const flagType = enumeration("FLIPBOOK_FLAG_", 1, ["boolean", "number", "text"]);
export const facing = enumeration("FLIPBOOK_FACING_", 0, ["down", "up", "left", "right"]);
export const bus = enumeration("FLIPBOOK_BUS_", 0, ["music", "effects", "voice"]);
export const layerKind = enumeration("FLIPBOOK_LAYER_", 1, ["quad", "effect", "group"]);
export const blend = enumeration("FLIPBOOK_BLEND_", 0, ["normal", "add", "multiply", "screen"]);

export const error = struct("flipbook_error", {
  size,
  code: status,
  file: text,
  place: text,
  message: text,
  text,
});

export const files = struct("flipbook_files", {
  size,
  user: address,
  fileSize: address,
  read: address,
  list: address,
  hasArrived: address,
});

export const options = struct("flipbook_options", {
  size,
  root: text,
  files: given(files),
  language: text,
  memoryBudget: count64,
  threads: int32,
  audio,
  sampleRate: int32,
  offline: bool,
  standIns: bool,
});

export const playOptions = struct("flipbook_play_options", {
  size,
  rewindSpeed: double,
  from: seconds,
});

export const point = struct("flipbook_point", { x: double, y: double, z: double });

export const actor = struct("flipbook_actor", {
  size,
  name: text,
  at: point,
  facing,
  animation: text,
  transparency: double,
  hidden: bool,
  animationTime: seconds,
  emote: text,
  emoteTime: seconds,
  prefab: text,
});

export const dialogue = struct("flipbook_dialogue", {
  size,
  speaker: text,
  text,
  revealed: size,
  portrait: text,
  optionCount: size,
  options: list(text, "optionCount"),
  selected: int32,
  ...role,
});

export const line = struct("flipbook_line", {
  size,
  cutscene: text,
  speaker: text,
  text,
  voice: text,
  chosen: text,
  portrait: text,
  ...role,
});

export const stage = struct("flipbook_stage", {
  size,
  playback,
  id: text,
  time: seconds,
  ended: bool,
  actorCount: size,
  actors: list(pointer(actor), "actorCount"),
  camera: point,
  zoom: double,
  shakeX: double,
  shakeY: double,
  fade: rgba,
  flash: rgba,
  letterbox: double,
  dialogue: optional(pointer(dialogue)),
  dialog: text,
  awaitsAdvance: bool,
});

export const event = struct("flipbook_event", {
  size,
  kind: eventKind,
  reason: endReason,
  playback,
  time: seconds,
  late: seconds,
  id: text,
  token: text,
  verb: text,
  argCount: size,
  args: list(text, "argCount"),
  argNames: list(text, "argCount"),
  skipped: bool,
  error: optional(pointer(error)),
  speaker: text,
  text,
  voice: text,
  optionCount: size,
  options: list(text, "optionCount"),
  option: int32,
  actor: text,
  prefab: text,
  stage: optional(pointer(stage)),
  portrait: text,
  ...role,
});

export const state = struct("flipbook_state", {
  size,
  phase,
  playback,
  loadProgress: double,
  id: text,
  time: seconds,
  duration: seconds,
  stageWidth: int32,
  stageHeight: int32,
  paused: bool,
  rewinding: bool,
  hintVisible: bool,
  skipProgress: double,
  music: text,
  lateFrames: count64,
  frameBytes: count64,
  peakFrameBytes: count64,
  locked: bool,
  buffering: bool,
  hasWork: bool,
  skippable: bool,
  hasCaptions: bool,
  caption: text,
  looping: bool,
  loopFrom: seconds,
  loopTo: seconds,
});

export const marker = struct("flipbook_marker", { size, time: seconds, text, isCue: bool });

export const flag = struct("flipbook_flag", {
  size,
  name: text,
  type: flagType,
  boolean: bool,
  number: double,
  text,
});

export const step = struct("flipbook_step", {
  size,
  id: id64,
  json: text,
  fieldCount: size,
  fieldNames: address,
  fieldValues: address,
  elapsed: seconds,
  duration: seconds,
  skipping: bool,
  stopped: bool,
});

export const stepType = struct("flipbook_step_type", {
  size,
  name: text,
  user: address,
  start: address,
  update: address,
  finish: address,
  save: address,
  restore: address,
});

export const skipStyle = struct("flipbook_skip_style", {
  size,
  hideHint: bool,
  hideBar: bool,
  hint: text,
  font: text,
  hintColor: color,
  barColor: color,
  trackColor: color,
  scale: double,
  right: double,
  bottom: double,
});

export const cutsceneStyle = struct("flipbook_cutscene_style", {
  size,
  hideDialogue: bool,
  hideBars: bool,
  hideFades: bool,
  boxAtTop: bool,
  font: text,
  textColor: color,
  boxColor: color,
  accentColor: color,
  scale: double,
});

export const image = struct("flipbook_image", {
  size,
  id: id64,
  width: int32,
  height: int32,
  pixels: address,
  opaque: bool,
});

export const param = struct("flipbook_param", { size, name: text, value: rgba });

export const effect = struct("flipbook_effect", {
  size,
  preset: text,
  source: text,
  time: seconds,
  opacity: double,
  paramCount: size,
  params: list(pointer(param), "paramCount"),
  calm: double,
  scale: double,
});

export const vertex = struct("flipbook_vertex", { x: float, y: float, u: float, v: float });

export const layer = struct("flipbook_layer", {
  size,
  kind: layerKind,
  effect: optional(pointer(effect)),
  image: optional(pointer(image)),
  corners: array(vertex, 4),
  color: rgba,
  blend,
  nearest: bool,
  childCount: size,
  children: list(address, "childCount"), // of layers: a struct cannot name itself
  maskCount: size,
  mask: list(address, "maskCount"),
  effectCount: size,
  effects: list(pointer(effect), "effectCount"),
  hardEdges: bool,
});

export const picture = struct("flipbook_picture", {
  size,
  stageWidth: int32,
  stageHeight: int32,
  x: int32,
  y: int32,
  width: int32,
  height: int32,
  background: rgba,
  layerCount: size,
  layers: list(pointer(layer), "layerCount"),
});

/** The parameters after the player, of the functions that give a status. */
export const commands = {
  openRoot: [],
  play: [text, given(playOptions), address],
  playJson: [text, text, given(playOptions), address],
  fire: [text],
  updateUnscaled: [seconds, seconds],
  stop: [],
  setPaused: [bool],
  setFastForward: [int32],
  seek: [seconds],
  stepFrames: [int32],
  replay: [seconds],
  input: [action],
  list: [listing, address, address],
  readFile: [text, address, address],
  setFlag: [given(flag)],
  clearFlag: [text],
  evaluate: [text, address],
  setActor: [given(actor)],
  setMark: [text, given(point)],
  setCamera: [given(point), double],
  clearWorld: [],
  choose: [int32],
  finishDialog: [optional(text)],
  setAutoAdvance: [bool, seconds],
  getBacklog: [address, address],
  clearBacklog: [],
  registerStep: [given(stepType)],
  beginCutscene: [text, optional(text), address],
  runStep: [text],
  loadTriggers: [],
  reportRoom: [text],
  reportPosition: [given(point)],
  reportEvent: [text],
  forgetPlayed: [optional(text)],
  save: [address],
  restore: [text],
  setLanguage: [text],
  setCaptions: [bool],
  setReducedFlashing: [bool],
  setMemoryBudget: [count64],
  setSkipStyle: [given(skipStyle)],
  setCutsceneStyle: [given(cutsceneStyle)],
  setVolume: [bus, double],
  pullAudio: [address, size],
  compose: [int32, int32, address],
  composeGroups: [int32, int32, address],
} as const;

/** The result, and then the parameters after the player. */
export const queries = {
  lastError: [optional(pointer(error))],
  poll: [optional(pointer(event))],
  getState: [pointer(state)],
  markerAt: [optional(pointer(marker)), size],
  getFlag: [optional(pointer(flag)), text],
  nextFlag: [optional(pointer(flag)), optional(text)],
  getStage: [optional(pointer(stage))],
  optionAt: [int32, double, double],
  timesPlayed: [uint32, text],
  reviseAudio: [bool, size, size],
} as const;
