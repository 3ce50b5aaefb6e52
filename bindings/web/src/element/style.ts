/** In CSS pixels. Below this width the picture is too small to carry words. */
export const narrowWidth = 600;

export const style = `
:host { display: block; min-width: 0; max-width: 100%; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }

.frame {
  --ratio: 16 / 9;
  --accent: var(--flipbook-accent, #ffc861);
  --text: var(--flipbook-text, #f6f4ef);
  --panel: var(--flipbook-panel, #12141f);
  --glass: color-mix(in srgb, var(--panel) 90%, transparent);
  --faint: color-mix(in srgb, var(--text) 16%, transparent);
  position: relative; isolation: isolate; display: flex; flex-direction: column;
  height: 100%; min-height: inherit; max-height: inherit;
  container-type: inline-size; contain-intrinsic-inline-size: 300px;
  overflow: hidden; border-radius: inherit; outline: 0;
  color: var(--text); color-scheme: dark; direction: ltr; text-align: start;
  font: 500 14px/1.4 var(--flipbook-font, system-ui, sans-serif);
  -webkit-user-select: none; user-select: none;
  -webkit-tap-highlight-color: transparent; touch-action: manipulation;
}
.frame:focus-visible::after {
  content: ""; position: absolute; inset: 0; border-radius: inherit; pointer-events: none;
  border: 2px solid var(--accent); box-shadow: inset 0 0 0 1px var(--panel);
}
.quirks { height: inherit; }
.blank.with-controls { background: var(--panel); }
.frame.full { background: #000; border-radius: 0; }
.frame[popover] {
  position: fixed; inset: 0; width: 100%; max-height: none; margin: 0; padding: 0; border: 0;
}
.screen { position: relative; flex: auto; width: 100%; min-height: 0; aspect-ratio: var(--ratio); }
.blank.failed .screen { min-height: 120px; }
canvas { display: block; }
.screen > canvas { position: absolute; width: 100%; height: 100%; }
.resting .screen { cursor: none; }

svg {
  flex: none; width: 24px; height: 24px; fill: none; stroke: currentColor; stroke-width: 1.8;
  stroke-linecap: round; stroke-linejoin: round;
}
path:first-child { fill: currentColor; }
button, input, select { margin: 0; padding: 0; border: 0; font: inherit; cursor: pointer; }
button { background: none; color: inherit; }
:focus-visible, .language:has(:focus-visible) {
  outline: 2px solid var(--accent); outline-offset: -2px;
}
.icon {
  position: relative; flex: none; display: grid; place-items: center;
  width: 44px; height: 44px; border-radius: 12px; transition: background .15s, scale .15s;
}
.pill {
  display: flex; align-items: center; gap: 8px; min-height: 44px; padding: 0 18px;
  border-radius: 22px; background: var(--glass); box-shadow: 0 0 0 1px var(--faint);
}
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }

.start, .loading { position: absolute; z-index: 1; left: 50%; top: 50%; translate: -50% -50%; }
.start {
  width: 76px; height: 76px; border-radius: 50%; color: var(--panel); background: var(--accent);
  box-shadow: 0 6px 28px #0007;
}
.start svg { width: 40px; height: 40px; }
.loading {
  white-space: nowrap; font-variant-numeric: tabular-nums; padding-left: 13px;
  pointer-events: none; animation: appear .2s .3s backwards;
}
.loading::before {
  content: ""; width: 14px; height: 14px; border-radius: 50%; border: 3px solid var(--faint);
  border-top-color: var(--accent); animation: spin .9s linear infinite;
}
.notes {
  position: absolute; inset: 10px 10px auto; display: grid; justify-items: start; gap: 8px;
  pointer-events: none;
}
.notes > * { padding-left: 12px; pointer-events: auto; text-align: start; }
.notice { padding-block: 6px; font-size: 13px; overflow-wrap: anywhere; }
.notice svg, .error svg { color: var(--accent); }
.error {
  position: absolute; inset: 0; display: flex; flex-direction: column; align-items: center;
  justify-content: safe center; gap: 8px; padding: 12px 20px; overflow: auto;
  background: var(--panel); text-align: center; overflow-wrap: anywhere;
}
.error b { display: flex; align-items: center; gap: 8px; font-size: 17px; }
.error p {
  margin: 0 0 6px; max-width: 44em; opacity: .8; -webkit-user-select: text; user-select: text;
}
.error .pill { flex: none; background: var(--faint); box-shadow: none; }

.caption {
  position: absolute; left: 4%; right: 4%; bottom: 5%; text-align: center; white-space: pre-line;
  font-size: max(15px, 2.3cqw); line-height: 1.45; overflow-wrap: anywhere; pointer-events: none;
}
.caption span {
  padding: 0 .4em; border-radius: 4px; background: var(--glass);
  -webkit-box-decoration-break: clone; box-decoration-break: clone;
}
.with-controls:not(.resting) .caption { bottom: 76px; }

.controls {
  position: absolute; inset: auto 0 0; padding: 0 8px 4px; pointer-events: none;
  transition: opacity .25s;
}
.controls::before {
  content: ""; position: absolute; inset: -36px 0 0;
  background: linear-gradient(transparent, color-mix(in srgb, var(--panel) 55%, transparent) 45%,
    var(--glass));
}
.controls > * { position: relative; pointer-events: auto; }
.resting .controls { opacity: 0; }
.row { display: flex; align-items: center; }
.time {
  flex: auto; min-width: 0; padding: 0 6px; overflow: hidden; white-space: nowrap;
  font-size: 13px; font-variant-numeric: tabular-nums;
}
.captions[aria-pressed=true]::after {
  content: ""; position: absolute; inset: auto 13px 7px; border-top: 2px solid var(--accent);
}
select { position: absolute; inset: 0; width: 100%; opacity: 0; font-size: 16px; }
select, option { color: var(--text); background: var(--panel); }

.slider { position: relative; height: 24px; }
.slider input {
  position: absolute; inset: 0; width: 100%; height: 100%; opacity: 0; touch-action: pan-y;
}
.track {
  position: absolute; inset: calc(50% - 2px) 10px; border-radius: 2px; pointer-events: none;
  background: linear-gradient(90deg, var(--fill) var(--at),
    color-mix(in srgb, var(--text) 32%, transparent) 0);
}
.track::after, .marker {
  content: ""; position: absolute; top: 50%; translate: -50% -50%; border-radius: 7px;
}
.track::after {
  left: var(--at); width: 13px; height: 13px; background: var(--fill);
  box-shadow: 0 1px 4px #0008; transition: scale .15s;
}
:focus-visible + .track::after { outline: 2px solid var(--text); outline-offset: 2px; }
:active + .track::after { scale: 1.25; }
.marker { width: 3px; height: 10px; background: var(--text); box-shadow: 0 0 0 1px #0005; }
.loop {
  position: absolute; inset-block: -4px; border-radius: 3px;
  background: color-mix(in srgb, var(--accent) 35%, transparent);
}
.scrub { --fill: var(--accent); margin: 0 2px -4px; }
.volume { --fill: var(--text); flex: none; width: 84px; height: 44px; margin-left: -4px; }
.tip {
  position: absolute; z-index: 2; bottom: 100%; left: var(--at); translate: calc(-1 * var(--at));
  max-width: 100%; padding: 4px 10px; overflow: hidden; border-radius: 8px;
  background: var(--panel); box-shadow: 0 0 0 1px var(--faint); pointer-events: none;
  font-size: 13px; font-variant-numeric: tabular-nums; white-space: pre; text-overflow: ellipsis;
}

.dialogue {
  position: absolute; left: 12.5%; right: 12.5%; bottom: max(54px, 7%);
  max-height: calc(93% - 54px); display: flex; gap: .9em; padding: .8em; overflow: hidden auto;
  border-radius: .7em; background: var(--glass);
  box-shadow: 0 0 0 1px var(--faint), 0 .4em 1.6em #0007;
  font-size: max(16px, 1.9cqw); font-weight: 400; overflow-wrap: anywhere; cursor: pointer;
}
.portrait { flex: none; width: 4.8em; height: 4.8em; border-radius: .4em; object-fit: contain; }
.pixels { image-rendering: pixelated; }
.words { flex: auto; min-width: 0; align-self: start; }
.speaker { color: var(--accent); font-size: .85em; font-weight: 700; margin-bottom: .2em; }
.tab { width: fit-content; padding: .1em .6em; border-radius: .4em; background: var(--tab); }
.tab.light { color: #101422; }
.tab.dark { color: #fff; box-shadow: inset 0 0 0 1px var(--faint); }
.line { white-space: pre-line; }
.unread { visibility: hidden; }
.advance { align-self: end; position: sticky; bottom: 0; margin: -6px; color: var(--accent); }
.advance svg { animation: bob .9s ease-in-out infinite; }
.options { display: grid; gap: 2px; counter-reset: option; }
.line:not([hidden]) + .options { margin-top: .4em; }
.option {
  display: flex; align-items: center; gap: .7em; min-height: 1.9em; padding: .2em .6em;
  border-radius: .4em; text-align: start;
}
.option::before {
  counter-increment: option; content: counter(option); content: counter(option) / "";
  color: var(--accent); font-size: .8em; font-weight: 700;
}
.option:focus { background: var(--faint); }
.dialogue.closed, .dialogue.bare :is(.words, .portrait) { display: none; }
.dialogue.bare { left: 50%; right: auto; translate: -50%; padding: 6px; border-radius: 22px; }

@media (hover: hover) {
  .icon:not(.start):hover, .option:hover { background: var(--faint); }
  .start:hover { scale: 1.06; }
}
@media (hover: none) { .resting .controls > * { pointer-events: none; } }
@media (any-pointer: coarse) {
  .scrub { height: 44px; margin-bottom: -12px; }
  .scrub input { top: -12px; }
  .option { min-height: 44px; }
}
@container (width < ${narrowWidth}px) {
  .controls { padding: 0 2px; }
  .volume { width: 64px; }
  .start { width: 48px; height: 48px; }
  .start svg { width: 28px; height: 28px; }
  .cutscene .screen { flex-shrink: 9999; min-height: 48px; }
  .cutscene .screen > canvas { min-height: calc(100cqw / (var(--ratio))); }
  .dialogue, .dialogue.closed, .dialogue.bare {
    position: relative; inset: auto; translate: none; display: flex; gap: 10px;
    min-height: 100px; max-height: none; padding: 12px; border-radius: 0;
    background: var(--panel); box-shadow: none;
  }
  .dialogue.closed > * { opacity: .4; }
  .dialogue.bare { justify-content: center; }
  .bare .advance { align-self: center; }
  .portrait { width: 56px; height: 56px; }
  .options { gap: 4px; }
  .option { min-height: 44px; box-shadow: inset 0 0 0 1px var(--faint); }
}
@container (width < 440px) { .volume { display: none; } }

@keyframes appear { from { opacity: 0; } }
@keyframes spin { to { rotate: 1turn; } }
@keyframes bob { 50% { translate: 0 3px; } }
@media (prefers-reduced-motion: reduce) {
  :not(.loading), ::before, ::after { animation: none !important; transition: none !important; }
}
@media (forced-colors: active) {
  .frame { --accent: Highlight; --text: CanvasText; --panel: Canvas; }
  .controls { background: Canvas; }
  .controls::before { content: none; }
  .start, .pill, .dialogue, .option, .tip { border: 1px solid; }
  .track { forced-color-adjust: none; }
}
`;
