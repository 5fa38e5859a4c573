/**
 * @param {HTMLElement} element
 * @param {import("../page/types.js").Feeds} feeds
 */
export default function (element, feeds) {
  const meter = Object.assign(document.createElement("meter"), { min: 10, max: 30 });
  const label = document.createElement("label");
  element.append(label);
  feeds.json("celsius", 200, (celsius) => {
    meter.value = celsius ?? 0;
    label.replaceChildren(`${celsius?.toFixed(1) ?? "?"} °C `, meter);
  });
}
