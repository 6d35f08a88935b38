// The form and the result. Text from the study only ever becomes text nodes.

const content = JSON.parse(document.getElementById("model").textContent);
const predict = predictor(content);
const form = document.querySelector("form");
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A comma is a decimal mark, unless it could as well divide thousands.
function parsed(text) {
  const number = text.replace("−", "-").replace(",", ".");
  const isClear = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(number) && !/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text);
  return isClear && Number.isFinite(Number(number)) ? Number(number) : undefined;
}

// A field's `read` gives its value, NaN for "Not known", or undefined while it has no answer.
function numberField({ label, usual }, id) {
  const input = element("input", { id, name: id, type: "text", spellcheck: false });
  // The numeric keypad of a phone may have no minus.
  if (usual && usual[0] > 0) input.inputMode = "decimal";
  const unknown = element("input", { type: "checkbox", name: `${id}-unknown`, ariaLabel: `Not known: ${label}` });
  const hint = element("p", { id: `${id}-hint`, className: "hint", ariaLive: "polite" });
  input.setAttribute("aria-describedby", hint.id);
  const row = element("div", { className: "entry" }, input, element("label", { className: "choice" }, unknown, "Not known"));
  const range = usual ? `${usual[0]} to ${usual[1]}` : "";
  const isUnusual = (value) => Boolean(usual) && (value < usual[0] || value > usual[1]);
  function read() {
    const text = input.value.trim();
    const value = unknown.checked ? NaN : parsed(text);
    const isWrong = value === undefined && text !== "";
    input.disabled = unknown.checked;
    input.ariaInvalid = String(isWrong);
    hint.className = isWrong ? "hint wrong" : isUnusual(value) ? "hint unusual" : "hint";
    if (isWrong) say(hint, "Type a number alone, such as 1250 or 1.25.");
    else say(hint, isUnusual(value) ? `Outside the usual ${range}. Check the value and its unit.` : range && `Usually ${range}`);
    return value;
  }
  const node = element("div", { className: "field" }, element("label", { htmlFor: id, className: "name" }, label), row, hint);
  return { node, label, read, isUnusual, words: (value) => String(Number(value.toPrecision(3))) };
}

function choiceField({ label }, id, levels) {
  const options = [...levels.map((level, position) => [level, position]), ["Not known", NaN]];
  let node;
  if (levels.length > 8) {
    const choices = options.map(([text, value]) => new Option(text, value));
    const select = element("select", { id, name: id }, new Option("Choose…", ""), ...choices);
    node = element("div", { className: "field" }, element("label", { htmlFor: id, className: "name" }, label), select);
  } else {
    const radio = ([text, value]) =>
      element("label", { className: "choice" }, element("input", { type: "radio", name: id, value }), text);
    const choices = element("div", { className: "entry" }, ...options.map(radio));
    node = element("fieldset", { className: "field" }, element("legend", { className: "name" }, label), choices);
  }
  const read = () => (form.elements[id].value === "" ? undefined : Number(form.elements[id].value));
  return { node, label, read, isUnusual: () => false, words: (value) => levels[value] };
}

// Unchanged text is left alone, so that a screen reader does not repeat it.
function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function shown(probability) {
  if (!content.gives_risks) return probability.toFixed(3);
  if (probability < 0.001) return "under 0.1%";
  return probability > 0.999 ? "over 99.9%" : `${(100 * probability).toFixed(1)}%`;
}

function inHundred(probability) {
  const count = Math.round(100 * probability);
  const share = count === 0 ? "Fewer than 1" : count === 100 ? "More than 99" : `About ${count}`;
  return `${share} in 100 people with these answers.`;
}

function update() {
  const values = fields.map((field) => field.read());
  const open = values.filter((value) => value === undefined).length;
  const { probability, complete } = open ? { probability: NaN } : predict(values);
  const isReady = !Number.isNaN(probability);
  const { threshold } = content.finish;
  byId("result").classList.toggle("ready", isReady);
  byId("probability").value = isReady ? probability : "";
  say(byId("probability"), isReady ? shown(probability) : "–");
  const waiting = open ? `${open} ${open === 1 ? "answer" : "answers"} to go.` : "These values are too large to score.";
  say(byId("meaning"), !isReady ? waiting : content.gives_risks ? inHundred(probability) : "On a scale from 0 to 1.");
  const side = probability >= threshold ? "At or above" : "Below";
  say(byId("flag"), isReady && threshold !== null ? `${side} the study’s threshold of ${shown(threshold)}.` : "");
  byId("flag").classList.toggle("raised", probability >= threshold);
  const assumed = fields.flatMap(({ label, words }, at) => (isReady && Number.isNaN(values[at]) ? `${label} = ${words(complete[at])}` : []));
  say(byId("assumed"), assumed.length ? `Not known, so the model assumed ${assumed.join("; ")}.` : "");
  const unusual = fields.filter((field, at) => isReady && field.isUnusual(values[at])).map((field) => field.label);
  say(byId("unusual"), unusual.length ? `Few people in the study had such a value of: ${unusual.join("; ")}.` : "");
  people.forEach((person, at) => person.classList.toggle("ill", at < Math.round(100 * probability)));
}

const fields = content.predictors.map((about, at) => {
  const levels = levelsOf(content.fit.encoder.scales[at]);
  const field = levels ? choiceField(about, `p${at}`, levels) : numberField(about, `p${at}`);
  field.node.dataset.name = about.name;
  return field;
});
const people = Array.from({ length: content.gives_risks ? 100 : 0 }, () => element("i", {}));
byId("fields").append(...fields.map((field) => field.node));
byId("people").append(...people);
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => {
  form.reset();
  update();
});
update();
