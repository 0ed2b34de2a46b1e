// Uses the report's page as a reader would, and leaves what it saw in an <output> element.
{
  const one = (selector) => document.querySelector(selector);
  const names = () => [...document.querySelectorAll("#rows td:first-child")].map((c) => c.textContent);
  const sorted = () => (one("#headings button").click(), names());
  const filtered = (selector, value) => {
    const set = (text) => {
      one(selector).value = text;
      one(selector).dispatchEvent(new Event("input", { bubbles: true }));
    };
    set(value);
    const shown = names();
    set("");
    return shown;
  };

  const seen = { initial: names(), missSource: one("#source").textContent };
  seen.places = [...document.querySelectorAll("#rows td:nth-child(2)")].map((c) => c.textContent);
  one("#rows tr:nth-child(2)").click();
  Object.assign(seen, {
    source: one("#source").textContent,
    generated: one("#generated").textContent,
    injected: document.querySelectorAll("img, .line *").length,
    byName: sorted(),
    byNameAgain: sorted(),
    found: filtered("#find", "LOCK.H"),
    missed: filtered("#verdict", "missed"),
    byCode: filtered("#code", "spin-wait"),
    title: document.title,
  });
  document.body.appendChild(document.createElement("output")).textContent = JSON.stringify(seen);
}
