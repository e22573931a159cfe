// The HTML report. Text reaches the page only as text nodes, whatever a target wrote.
"use strict";

/**
 * @typedef {{clause: string, level: string, file: string, line: number, message: string,
 *   expected?: string, observed?: string, means?: string}} Failure
 * @typedef {{id: string, title: string, language: string | null, dialect: string, clauses: string[],
 *   verdict: string, rerun: string, reason?: string, flaky?: boolean, failures?: Failure[],
 *   steps?: {step: string, op: string, outcome: string, failed: boolean, exchange: string}[]}} Case
 * @typedef {{area: string, text: string, source: string, levels: Record<string, string>}} Clause
 * @typedef {{kind: string, sentence: string, reach: string, evidence: string, rerun: string,
 *   known: boolean}} Finding
 * @typedef {{label: string, headline: string, caveats: string[], findings: Finding[], result: {format: number, tool: string, started: string,
 *   elapsed_ms: number, exit_status: number, problems: string[], cases: Case[],
 *   clauses: Record<string, Clause>, target: {contracts: Record<string, string>, problem?: string}}}} Run
 * @typedef {{target: string, name: string, title: string, language: string | null}} Named
 * @typedef {Named & {median_ms: number | null, low_ms: number | null, high_ms: number | null,
 *   p95_ms: number | null, max_ms: number | null, samples_ms: number[], failures: number,
 *   first_failure?: string, start?: string, mb_per_s?: number}} Metric
 * @typedef {{name: string, vs: string[], dialect?: string, machine?: string, emulated: boolean, problem?: string,
 *   versions: Record<string, string>}} Target
 * @typedef {{started: string, rounds: number, exit_status: number, targets: Target[], metrics: Metric[],
 *   machine: {os: string, arch: string, cpus: number, processor: string},
 *   resources: (Named & {unit: string, median: number})[], skipped: (Named & {reason: string})[],
 *   ratios: (Named & {vs: string, vs_name: string, ratio: number, low: number | null,
 *   high: number | null})[]}} Bench
 * @typedef {{bench: Bench, target: Target, label: string, style: string}} Lane
 * @typedef {Node | string | false | null | undefined} Child
 */

/** @type {{runs: Run[], benches: Bench[]}} */
const { runs, benches } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const GRAVEST_FIRST = ["failed", "not_measured", "warned", "known", "passed", "elsewhere", "not_applicable"];
const MAX_DOTS = 300;
const LEADING_FINDINGS = 8;
const filter = { verdict: "", language: "", dialect: "", text: "" };

/** @type {Lane[]} */
const lanes = benches
  .flatMap((bench, index) => bench.targets.map((target) => ({ bench, target, index })))
  .map(({ bench, target, index }, position) => ({
    bench,
    target,
    label: benches.length > 1 ? `${target.name} (run ${index + 1})` : target.name,
    style: `--tone: var(--series-${position % 6})`,
  }));

/** @type {<T extends Element>(node: T, attributes: Record<string, string | number>, children: Child[]) => T} */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  for (const child of children) if (child) node.append(child);
  return node;
}

/** @type {(tag: string, classes: string, ...children: Child[]) => HTMLElement} */
const html = (tag, classes, ...children) => fill(document.createElement(tag), { class: classes }, children);
/** @type {(tag: string, attributes: Record<string, string | number>, ...children: Child[]) => Element} */
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
/** @type {<T>(items: T[]) => T[]} */
const distinct = (items) => [...new Set(items)];
/** @type {(verdict: string) => string} */
const spoken = (verdict) => (verdict === "elsewhere" ? "see other clause" : verdict.replace("_", " "));
/** @type {(verdict: string, text?: string) => HTMLElement} */
const chip = (verdict, text = spoken(verdict)) => html("span", `chip ${verdict}`, text);
/** @type {(verdict: string, text: string) => HTMLElement} */
const notice = (verdict, text) => html("p", `notice ${verdict}`, text);
/** @type {(value: number) => string} */
const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 6 });
/** @type {(ms: number) => string} */
const duration = (ms) => (ms >= 1000 ? `${figure(ms / 1000)} s` : `${figure(ms)} ms`);
/** @type {(iso: string) => string} */
const moment = (iso) => `${iso.slice(0, 16).replace("T", " ")} UTC`;
/** @type {(verdicts: string[]) => string} */
const gravest = (verdicts) => GRAVEST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? "";
/** @type {(...texts: string[]) => boolean} */
const fitsSearch = (...texts) => texts.join(" ").toLowerCase().includes(filter.text.trim().toLowerCase());

/** @type {(cases: Case[]) => [string, number][]} */
function tally(cases) {
  /** @type {[string, number][]} */
  const counts = GRAVEST_FIRST.map((name) => [name, cases.filter((entry) => entry.verdict === name).length]);
  return counts.filter(([, count]) => count > 0);
}

/** @type {(cases: Case[]) => HTMLElement} */
function bar(cases) {
  const parts = tally(cases).map(([verdict, count]) =>
    fill(html("span", verdict), { style: `flex: ${count}`, title: `${count} ${spoken(verdict)}` }, []),
  );
  return html("div", "bar", ...parts);
}

/** @type {(finding: Finding) => HTMLElement} */
function findingRow({ kind, sentence, reach, evidence, rerun, known }) {
  const tone = known ? "known" : kind === "SHOULD" ? "warned" : "failed";
  const words = sentence.split("`").map((part, index) => (index % 2 ? html("code", "", part) : part));
  return disclosure("finding", html("summary", "", chip(tone, kind), " ", html("span", "", ...words)), false, () => [
    html("p", "dim", reach),
    html("pre", "", evidence),
    html("pre", "", rerun),
  ]);
}

/** @type {(run: Run) => HTMLElement} */
function verdictCard({ label, headline, caveats, findings, result }) {
  const isClean = caveats.length === 0 && result.format > 1 && findings.every(({ kind }) => kind === "SHOULD");
  const clean = isClean ? "passed" : "warned";
  const tone = [clean, "failed"][result.exit_status] ?? "not_measured";
  const contracts = Object.entries(result.target.contracts).map(([over, name]) => `${name} over ${over}`);
  return html(
    "section",
    `card verdict ${tone}`,
    html("h1", "", headline),
    html("p", "label", label),
    html("p", "dim", [...contracts, moment(result.started), duration(result.elapsed_ms)].join(" · ")),
    bar(result.cases),
    html(
      "div",
      "chips",
      ...tally(result.cases).map(([name, count]) => chip(name, `${count} ${spoken(name)}`)),
    ),
    result.target.problem && notice("not_measured", result.target.problem),
    ...result.problems.map((problem) => notice("failed", problem)),
    ...caveats.map((caveat) => notice("warned", `Partial: ${caveat}.`)),
    ...findings.slice(0, LEADING_FINDINGS).map(findingRow),
    findings.length > LEADING_FINDINGS &&
      disclosure("finding", html("summary", "dim", `${findings.length - LEADING_FINDINGS} more findings`), false, () =>
        findings.slice(LEADING_FINDINGS).map(findingRow),
      ),
  );
}

/** @type {(bench: Bench) => HTMLElement} */
function benchCard(bench) {
  const [tone, headline] = [
    ["not_applicable", "Latency measured"],
    ["failed", "Some samples failed"],
  ][bench.exit_status] ?? ["not_measured", "Latency not fully measured"];
  const samples = bench.metrics.reduce((sum, metric) => sum + metric.samples_ms.length, 0);
  return html(
    "section",
    `card verdict ${tone}`,
    html("h1", "", headline),
    html("p", "label", bench.targets.map((target) => target.name).join(", ")),
    html("p", "dim", `${moment(bench.started)} · ${bench.rounds} rounds · ${samples} samples`),
  );
}

/** @type {(exchange: string) => HTMLElement} */
function exchangeBlock(exchange) {
  const tones = new Map(Object.entries({ ">": "sent", "*": "noted" }));
  const lines = exchange.trimEnd().split("\n");
  return html("pre", "", ...lines.map((line) => html("div", tones.get(line.charAt(0)) ?? "", line)));
}

/** @type {(run: Run, entry: Case) => HTMLElement} */
function failurePanel(run, entry) {
  /** @type {(title: string, text?: string) => Child} */
  const quoted = (title, text) => text && html("div", "", html("span", "dim", title), html("pre", "", text));
  const where = [runs.length > 1 && run.label, entry.dialect, entry.flaky && "flaky"].filter(Boolean);
  return html(
    "div",
    `failure ${entry.verdict}`,
    html("p", "", chip(entry.verdict), " ", html("b", "", where.join(", ")), " ", entry.reason),
    ...(entry.failures ?? []).flatMap((failure) => [
      html("p", "", failure.message, " ", html("code", "dim", `${failure.file}:${failure.line}`)),
      html("div", "pair", quoted("Expected", failure.expected), quoted("Observed", failure.observed)),
      failure.means && html("p", "", failure.means),
    ]),
    ...(entry.steps ?? []).map(({ step, op, outcome, failed, exchange }) =>
      disclosure("step", html("summary", "dim", `Step ${step}: ${op}, ${spoken(outcome)}`), failed, () => [
        exchange && exchangeBlock(exchange),
      ]),
    ),
    entry.verdict !== "not_applicable" && quoted("Rerun", entry.rerun),
  );
}

/** A case that broke one clause says nothing certain about its others.
 * @type {(entry: Case, clause: string) => string} */
function verdictFor(entry, clause) {
  const broken = (entry.failures ?? []).map((failure) => failure.clause);
  return broken.length > 0 && !broken.includes(clause) ? "elsewhere" : entry.verdict;
}

/** A line with a column for each run.
 * @type {(tag: string, what: Child[], columns: Child[][]) => HTMLElement} */
const row = (tag, what, columns) =>
  html(
    tag,
    "row",
    html("span", "what", ...what),
    ...columns.map((column) => html("span", "column", ...column)),
  );

/** The content is made when it is first opened.
 * @type {(classes: string, summary: HTMLElement, open: boolean, content: () => Child[]) => HTMLElement} */
function disclosure(classes, summary, open, content) {
  const details = html("details", classes, summary);
  if (open) return fill(details, { open: "" }, content());
  details.addEventListener("toggle", () => fill(details, {}, content()), { once: true });
  return details;
}

/** In this and the next two, `columns` has the cases of each run.
 * @type {(clause: string, columns: Case[][]) => HTMLElement} */
function caseRow(clause, columns) {
  const [{ id, title }] = columns.flat();
  const what = [title, html("code", "dim", id)];
  const chips = columns.map((cases) =>
    cases.map((entry) => {
      const verdict = verdictFor(entry, clause);
      const mark = { passed: "✓", failed: "✗", not_applicable: "n/a" }[verdict] ?? spoken(verdict);
      return chip(verdict, `${entry.dialect} ${mark}`);
    }),
  );
  if (columns.flat().every((entry) => entry.verdict === "passed"))
    return html("div", "case", row("div", what, chips));
  return disclosure("case", row("summary", what, chips), false, () =>
    columns.flatMap((cases, index) =>
      cases.map((entry) => entry.verdict !== "passed" && failurePanel(runs[index], entry)),
    ),
  );
}

/** @type {(columns: Case[][], keep: (entry: Case) => boolean) => Case[][]} */
const narrow = (columns, keep) => columns.map((cases) => cases.filter(keep));
/** @type {(entry: Case) => string[]} */
const clausesOf = (entry) => [...entry.clauses, ...(entry.failures ?? []).map((failure) => failure.clause)];
/** @type {(verdicts: string[]) => boolean} */
const opensItself = (verdicts) => verdicts.includes("failed") || filter.verdict !== "" || filter.text !== "";

/** @type {(id: string, clause: Clause, columns: Case[][]) => {verdict: string, node: HTMLElement}} */
function clauseRow(id, clause, columns) {
  const verdicts = columns.map((cases) => gravest(cases.map((entry) => verdictFor(entry, id))));
  const differ = distinct(Object.values(clause.levels)).length > 1;
  const levels = Object.entries(clause.levels).map(
    ([over, level]) => level.toUpperCase() + (differ ? ` over ${over}` : ""),
  );
  const summary = row(
    "summary",
    [clause.text, html("span", "dim", html("code", "", id), ` · ${distinct(levels).join(", ")}`)],
    verdicts.map((verdict) => [verdict && chip(verdict)]),
  );
  const node = disclosure("clause", summary, opensItself(verdicts), () => [
    ...distinct(columns.flat().map((entry) => entry.id)).map((name) =>
      caseRow(
        id,
        narrow(columns, (entry) => entry.id === name),
      ),
    ),
    html("p", "dim", `Source: ${clause.source}`),
  ]);
  return { verdict: gravest(verdicts), node };
}

/** @type {(area: string, clauses: [string, Clause][], columns: Case[][]) => {verdict: string, node: HTMLElement}} */
function areaRow(area, clauses, columns) {
  const ids = new Set(clauses.map(([id]) => id));
  const own = narrow(columns, (entry) => clausesOf(entry).some((id) => ids.has(id)));
  const rows = clauses.map(([id, clause]) =>
    clauseRow(
      id,
      clause,
      narrow(own, (entry) => clausesOf(entry).includes(id)),
    ),
  );
  const verdicts = rows.map(({ verdict }) => verdict);
  const counts = own.map((cases) => {
    const applicable = cases.filter((entry) => entry.verdict !== "not_applicable");
    const passed = applicable.filter((entry) => entry.verdict === "passed").length;
    return [
      html(
        "span",
        "dim",
        applicable.length > 0 ? `${passed} of ${applicable.length} passed` : "none applies",
      ),
      bar(cases),
    ];
  });
  const summary = row(
    "summary",
    [area, html("span", "dim", `${ids.size} ${ids.size > 1 ? "clauses" : "clause"}`)],
    counts,
  );
  return {
    verdict: gravest(verdicts),
    node: disclosure("area", summary, opensItself(verdicts), () => gravestFirst(rows)),
  };
}

/** @type {(rows: {verdict: string, node: HTMLElement}[]) => HTMLElement[]} */
const gravestFirst = (rows) =>
  GRAVEST_FIRST.flatMap((verdict) => rows.filter((item) => item.verdict === verdict)).map(({ node }) => node);

/** @type {() => Child[]} */
function conformance() {
  const shown = narrow(
    runs.map((run) => run.result.cases),
    (entry) =>
      ["", entry.language].includes(filter.language) &&
      ["", entry.dialect].includes(filter.dialect) &&
      fitsSearch(entry.id, entry.title, ...clausesOf(entry)),
  );
  // With several targets, a case that fits in one is shown for all, so that they can be compared.
  /** @type {(entry: Case) => string} */
  const key = (entry) => `${entry.id} ${entry.dialect}`;
  const wanted = new Set(
    shown
      .flat()
      .filter((entry) => ["", entry.verdict].includes(filter.verdict))
      .map(key),
  );
  const columns = narrow(shown, (entry) => wanted.has(key(entry)));
  const used = new Set(columns.flat().flatMap(clausesOf));
  const clauses = [...new Map(runs.flatMap((run) => Object.entries(run.result.clauses)))].filter(([id]) =>
    used.has(id),
  );
  const areas = distinct(clauses.map(([, clause]) => clause.area)).map((area) =>
    areaRow(
      area,
      clauses.filter(([, clause]) => clause.area === area),
      columns,
    ),
  );
  const heading =
    runs.length > 1 &&
    row(
      "div",
      [],
      runs.map((run) => [html("b", "dim", run.label)]),
    );
  return [
    html("h2", "", "Areas and clauses"),
    html(
      "div",
      "card",
      heading,
      ...gravestFirst(areas),
      areas.length === 0 && html("p", "row dim", "No case fits."),
    ),
  ];
}

/** A logarithmic axis over whole powers of ten. `at` gives a place on it.
 * @typedef {{ticks: number[], at: (ms: number) => string}} Axis
 * @type {(metrics: Metric[]) => Axis} */
function axisFor(metrics) {
  const powers = metrics.flatMap((metric) => metric.samples_ms).map((ms) => Math.log10(Math.max(ms, 0.001)));
  const low = Math.floor(powers.reduce((a, b) => Math.min(a, b), 0));
  const high = Math.ceil(powers.reduce((a, b) => Math.max(a, b), 1));
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, index) => 10 ** (low + index)),
    at: (ms) => `${100 * Math.min(1, Math.max(0, (Math.log10(ms) - low) / (high - low)))}%`,
  };
}

/** Of many samples it draws evenly spaced ranks, the fastest and the slowest among them.
 * @type {(metric: Metric, axis: Axis) => Element} */
function distribution({ samples_ms, median_ms, low_ms, high_ms }, { ticks, at }) {
  const sorted = [...samples_ms].sort((a, b) => a - b);
  const count = Math.min(sorted.length, MAX_DOTS);
  const dots = Array.from({ length: count }, (_, index) => {
    const ms = sorted[Math.round((index * (sorted.length - 1)) / Math.max(count - 1, 1))];
    return svg("circle", { class: "sample", cx: at(ms), cy: 6 + 12 * ((0.5 + index * 0.618) % 1), r: 2.5 });
  });
  return svg(
    "svg",
    { role: "img", "aria-label": `${sorted.length} samples` },
    ...ticks.map((ms) => svg("line", { class: "grid", x1: at(ms), x2: at(ms), y1: 0, y2: 24 })),
    low_ms !== null &&
      high_ms !== null &&
      svg("line", { class: "interval", x1: at(low_ms), x2: at(high_ms), y1: 12, y2: 12 }),
    ...dots,
    median_ms !== null &&
      svg("line", { class: "median", x1: at(median_ms), x2: at(median_ms), y1: 3, y2: 21 }),
  );
}

/** @type {(a: Named, b: Named) => boolean} */
const sameMetric = (a, b) => a.name === b.name && a.language === b.language;

/** @type {(lane: Lane, metric: Metric) => HTMLElement[]} */
function ratioLines({ bench, target }, metric) {
  const ratios = bench.ratios.filter((entry) => entry.target === metric.target && sameMetric(entry, metric));
  return ratios.map(({ vs, vs_name, ratio, low, high }) => {
    /** @type {(value: number) => number} */
    const turned = (value) => (ratio < 1 ? 1 / value : value);
    const ends = low !== null && high !== null ? [turned(low), turned(high)].sort((a, b) => a - b) : [];
    const than = vs === metric.target ? ` than ${vs_name}` : target.vs.length > 1 ? ` than ${vs}` : "";
    const text = `${figure(turned(ratio))}× ${ratio < 1 ? "faster" : "slower"}${than}`;
    return html("div", "", text, ends.length > 0 && ` (${ends.map(figure).join("–")})`);
  });
}

/** @type {(lane: Lane, metric: Metric, axis: Axis) => HTMLElement} */
function laneRow(lane, metric, axis) {
  const { median_ms, p95_ms, max_ms, mb_per_s, failures } = metric;
  const tail = Object.entries({ p95: p95_ms, max: max_ms }).flatMap(([name, ms]) =>
    ms ? [`${name} ${duration(ms)}`] : [],
  );
  const ratios = ratioLines(lane, metric);
  const remark = metric.start ?? (mb_per_s ? `${figure(mb_per_s)} MB/s` : ratios.length === 0 && tail[0]);
  const title = [lane.label, `${metric.samples_ms.length} samples`, ...tail, metric.start]
    .filter(Boolean)
    .join(", ");
  return fill(html("div", "lane"), { style: lane.style, title }, [
    distribution(metric, axis),
    html("b", "", median_ms === null ? "none" : duration(median_ms)),
    html("span", "dim", ...ratios, remark),
    failures > 0 && notice("failed", `${lane.label}: ${failures} failed; first: ${metric.first_failure}`),
  ]);
}

/** @type {(shown: Lane[]) => Child} */
function resourceTable(shown) {
  /** @type {(lane: Lane, name: string) => string} */
  const value = ({ bench, target }, name) => {
    const found = bench.resources.find((entry) => entry.target === target.name && entry.name === name);
    return found ? `${figure(found.median)} ${found.unit}` : "not measured";
  };
  const titles = new Map(
    shown.flatMap(({ bench }) => bench.resources).map((entry) => [entry.name, entry.title]),
  );
  const rows = [...titles].map(([name, title]) =>
    html("tr", "", html("td", "", title), ...shown.map((lane) => html("td", "", value(lane, name)))),
  );
  const heading = html("tr", "", html("th", ""), ...shown.map((lane) => html("th", "", lane.label)));
  return (
    rows.length > 0 &&
    html("div", "", html("h2", "", "At rest"), html("div", "card", html("table", "", heading, ...rows)))
  );
}

/** @type {(lane: Lane) => Child[]} */
function laneNotes({ bench, target, label }) {
  const { os, arch, cpus, processor } = bench.machine;
  const skipped = bench.skipped.filter((entry) => entry.target === target.name);
  const omissions = distinct(skipped.map((entry) => entry.reason)).map((reason) => {
    const names = distinct(skipped.filter((entry) => entry.reason === reason).map((entry) => entry.name));
    return ` Not measured: ${names.join(", ")} (${reason}).`;
  });
  const facts = [...distinct(Object.values(target.versions)), target.machine].filter(Boolean).join("; ");
  const harness = ` Timed from ${os} ${arch}, ${cpus} × ${processor}, in ${bench.rounds} rounds.`;
  return [html("p", "dim", html("b", "", label), facts && `: ${facts}`, ".", harness, ...omissions)];
}

/** @type {() => Child[]} */
function latency() {
  const shown = lanes.filter(
    ({ target }) => !target.dialect || ["", target.dialect].includes(filter.dialect),
  );
  const entries = shown
    .flatMap((lane) =>
      lane.bench.metrics
        .filter((metric) => metric.target === lane.target.name)
        .map((metric) => ({ lane, metric })),
    )
    .filter(
      ({ metric }) =>
        ["", metric.language].includes(filter.language) && fitsSearch(metric.name, metric.title),
    );
  const axis = axisFor(entries.map(({ metric }) => metric));
  const ticks = axis.ticks.map((ms) => svg("text", { class: "tick", x: axis.at(ms), y: 16 }, duration(ms)));
  const firsts = entries.filter(
    (entry) => entry === entries.find(({ metric }) => sameMetric(metric, entry.metric)),
  );
  const rows = firsts.map(({ metric: first }) =>
    html(
      "div",
      "timing",
      html("div", "", first.title, html("span", "dim", first.language)),
      html(
        "div",
        "",
        ...entries
          .filter(({ metric }) => sameMetric(metric, first))
          .map(({ lane, metric }) => laneRow(lane, metric, axis)),
      ),
    ),
  );
  const yardsticks = distinct(shown.flatMap(({ target }) => target.vs));
  const scale = html("div", "lane", svg("svg", {}, ...ticks), html("b", "dim", "median"));
  return [
    html("h2", "", "Latency"),
    html(
      "div",
      "legend",
      ...shown.map(({ label, style }) => html("span", "", fill(html("i", "swatch"), { style }, []), label)),
    ),
    html(
      "p",
      "dim",
      "A dot is a sample, the line their median, and the band its 95% interval.",
      yardsticks.length > 0 && ` Ratios are against ${yardsticks.join(" and ")}, with their intervals.`,
    ),
    ...shown.map(
      ({ label, target }) => target.problem && notice("not_measured", `${label}: ${target.problem}`),
    ),
    ...shown.map(
      ({ label, target }) =>
        target.emulated && notice("warned", `${label} is emulated: these are not real timings.`),
    ),
    html("div", "card", html("div", "timing", html("div", ""), scale), ...rows),
    resourceTable(shown),
    ...shown.flatMap(laneNotes),
  ];
}

const sections = html("div", "");

function render() {
  sections.replaceChildren();
  fill(sections, {}, [...(runs.length > 0 ? conformance() : []), ...(lanes.length > 0 ? latency() : [])]);
}

/** @type {<T extends HTMLInputElement | HTMLSelectElement>(input: T, key: keyof typeof filter) => T} */
function control(input, key) {
  input.addEventListener("input", () => {
    filter[key] = input.value;
    render();
  });
  return fill(input, { name: key, "aria-label": key }, []);
}

/** @type {(key: keyof typeof filter, values: (string | null | undefined)[]) => Child} */
function choice(key, values) {
  const options = distinct(values).flatMap((value) => (value ? [new Option(spoken(value), value)] : []));
  const select = fill(document.createElement("select"), {}, [new Option(`Every ${key}`, ""), ...options]);
  return options.length > 0 && control(select, key);
}

function filters() {
  const cases = runs.flatMap((run) => run.result.cases);
  const search = fill(
    document.createElement("input"),
    { type: "search", placeholder: "Case, clause or metric" },
    [],
  );
  return html(
    "div",
    "filters",
    choice(
      "verdict",
      tally(cases).map(([verdict]) => verdict),
    ),
    choice(
      "language",
      [...cases, ...benches.flatMap((bench) => bench.metrics)].map((entry) => entry.language).sort(),
    ),
    choice(
      "dialect",
      [...cases, ...lanes.map((lane) => lane.target)].map((entry) => entry.dialect),
    ),
    control(search, "text"),
  );
}

const troubled = benches.filter((bench) => runs.length === 0 || bench.exit_status !== 0);
const cards = html("div", "verdicts", ...runs.map(verdictCard), ...troubled.map(benchCard));
document.title = `cellcheck: ${[...cards.querySelectorAll("h1")].map((title) => title.textContent).join(", ")}`;
document.body.append(html("main", "", html("p", "brand", "cellcheck"), cards, filters(), sections));
render();
