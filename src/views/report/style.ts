/** A class that names a status, role or severity sets `--tone`; each shape paints itself with that. */
export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --panel: #fff; --text: #1c2128; --quiet: #59636e; --line: #d5dae0;
  --green: #177a37; --red: #c9242f; --amber: #8f5f00; --orange: #b94a00; --blue: #0b62cc; --violet: #7a48d4; --grey: #656e78 }
@media (prefers-color-scheme: dark) { :root { --page: #0e1217; --panel: #171c23; --text: #e4eaf0; --quiet: #9aa4af; --line: #343c46;
  --green: #4cc463; --red: #ff7b72; --amber: #dcae3c; --orange: #f5924a; --blue: #62aaff; --violet: #b891f9; --grey: #8f99a4 } }
.completed, .good { --tone: var(--green) }
.failed, .bad, .critical { --tone: var(--red) }
.in-progress, .worker { --tone: var(--blue) }
.implemented, .validator { --tone: var(--violet) }
.pending, .skipped, .stub, .orchestrator, .low { --tone: var(--grey) }
.person, .medium { --tone: var(--amber) }
i.medium { --tone: #dcae3c }
.adviser, .high { --tone: var(--orange) }

* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 1080px; margin: auto; padding: 28px 20px }
h1 { margin: 10px 0; font-size: 26px; line-height: 1.25 }
h2 { margin: 24px 0 8px; font-size: 16px }
p { margin: 6px 0 }
p:empty { display: none }
i { font-style: normal }
ul { margin: 0; padding: 0; list-style: none }
li + li { margin-top: 4px }
li ul { margin: 2px 0 8px 14px }
code, pre { font: 12.5px/1.5 ui-monospace, monospace; background: color-mix(in srgb, var(--grey) 12%, transparent); border-radius: 4px }
code { padding: 1px 4px }
pre { margin: 6px 0; padding: 8px 10px; white-space: pre-wrap }
summary { cursor: pointer }
footer { margin-top: 24px; font-size: 12px }
small, dt, th, .quiet { color: var(--quiet) }
span.good, span.bad, .mark.good, .mark.bad, .node i, summary i { color: var(--tone) }
.mark { margin-right: 6px }
.scroll { overflow-x: auto }
.panel { padding: 12px 16px; background: var(--panel); border: 1px solid var(--line); border-radius: 8px }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr)); gap: 0 16px }
.state, .severity { padding: 2px 8px; border-radius: 10px; background: var(--tone); color: var(--panel); font-size: 11px; white-space: nowrap }
.state { margin-right: 6px; padding: 3px 10px; font-size: 13px }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 10px; margin-top: 16px; color: var(--quiet) }
.tiles b { display: block; font-size: 22px; line-height: 1.3; color: var(--text) }
a { color: var(--blue) }
.statement { display: grid; grid-template-columns: 130px minmax(0, 1fr); padding: 4px 0 }
.statement + .statement { border-top: 1px solid var(--line) }
.statement .state { margin-left: 4px; font-size: 11px }
.words { white-space: pre-line }
figure { display: inline-block; max-width: 100%; margin: 6px 12px 6px 0; vertical-align: top; font-size: 12px; color: var(--quiet) }
img { display: block; max-width: 100%; max-height: 480px; border: 1px solid var(--line); border-radius: 4px }
#unproven .panel { border-left: 3px solid var(--amber) }
.legend { display: flex; flex-wrap: wrap; gap: 0 16px; margin: 8px 0 0; font-size: 12px; color: var(--quiet) }
.legend i { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px; background: var(--tone) }
.legend .stub { background: none; border: 1px dashed var(--tone) }
.legend .skipped { opacity: .4 }

.defs { position: absolute; width: 0; height: 0; fill: var(--grey) }
.graph { display: flex; flex-wrap: wrap; align-items: flex-start; gap: 14px 10px; padding: 4px 0 }
.graph svg { max-width: 100%; height: auto; flex: none; overflow: visible }
.graph text { font-size: 11px; text-anchor: middle; fill: var(--quiet); stroke: var(--panel); stroke-width: 6px; paint-order: stroke }
.arrow { fill: none; stroke: var(--grey); stroke-width: 1.2; marker-end: url(#tip) }
.dashed { stroke-dasharray: 4 3 }
.node { display: flex; flex-direction: column; justify-content: center; height: 100%; padding: 0 9px; border: 1px solid var(--tone); border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 10%, var(--panel)); color: inherit; text-decoration: none; line-height: 1.3 }
.node b { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
.node span { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; font-size: 12px; color: var(--quiet) }
.node.decision, .node.checkpoint { padding: 0 16px; border-radius: 31px }
.node.group { border: 3px double var(--tone) }
.node.skipped, .node.stub { background: none; color: var(--quiet); border-color: var(--line) }
.node.stub { border: 1px dashed var(--tone) }
.dense .node, .node.stub { padding: 0 7px; font-size: 12px }
.dense .node b, .node.stub b { font-weight: 500 }
.dense .node span { display: none }

.row { display: grid; grid-template-columns: 112px minmax(0, 1fr); align-items: center; padding: 3px 0; font-size: 13px }
.row small { display: block; line-height: 1 }
.lane, .series { position: relative; background: color-mix(in srgb, var(--grey) 9%, transparent) }
.lane { height: 22px }
.lane + .lane { margin-top: 2px }
.bar { position: absolute; height: 100%; min-width: 2px; overflow: hidden; border-radius: 3px; background: var(--tone); color: var(--panel);
  font-size: 12px; line-height: 22px; text-indent: 5px; white-space: nowrap; text-overflow: ellipsis }
.axis { display: flex; justify-content: space-between; font-size: 11px; color: var(--quiet) }
.axis span { display: flex; justify-content: center; width: 0; white-space: nowrap }
.axis :first-child { justify-content: start }
.axis :last-child { justify-content: end }
.series { height: 34px; margin: 3px 0; border-bottom: 1px solid var(--line) }
.dot { position: absolute; width: 7px; height: 7px; margin: -3.5px; border-radius: 50%; background: var(--tone) }
.dot.bad { z-index: 1; border-radius: 0; rotate: 45deg }
.trend { display: flex; padding-top: 18px; font-size: 11px; color: var(--quiet) }
.trend > div { flex: 1; min-width: 0 }
.trend span, .stack b { display: flex; flex: none; justify-content: center; white-space: nowrap }
.stack { display: flex; flex-direction: column-reverse; align-items: center; height: 64px; border-bottom: 1px solid var(--line) }
.stack i { flex: none; width: min(75%, 40px); background: var(--tone) }

table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal }
th, td { padding: 4px 12px 4px 0; text-align: left }
th { font-size: 12px; font-weight: 500 }
td { border-top: 1px solid var(--line) }
.figures tr > :nth-child(n + 3) { padding: 4px 0 4px 10px; text-align: right; white-space: nowrap }
.features { padding: 0 }
.feature + .feature { border-top: 1px solid var(--line) }
.feature > summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 12px; padding: 7px 16px }
.feature > summary b { min-width: 150px }
.feature > summary span { flex: 1 1 200px }
.feature > summary::after { content: "▸"; color: var(--quiet) }
.feature[open] > summary::after { content: "▾" }
dl { display: grid; grid-template-columns: 150px minmax(0, 1fr); gap: 6px 12px; margin: 0; padding: 2px 16px 14px; scroll-margin-top: 60px }
dl:empty { padding: 0 }
dd { margin: 0 }
dd li > pre:first-child { margin-top: 0 }
@media (max-width: 560px) { dl, .statement { display: block } dt { margin-top: 8px } .row { grid-template-columns: 90px minmax(0, 1fr); font-size: 12px } }
`;
