// Goes first into a page that is measured. It gives every load the same random numbers, and tells
// the server the number after the word "score", in the page's text or on its canvas.
{
  let seed = 12345, drawn = "", score = "";
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    drawn = `${drawn.slice(-500)} ${text}`;
    fillText.call(this, text, ...place);
  };
  setInterval(() => {
    const now = (/score\W*(\d+)/i.exec(document.body.innerText) ?? /.*score\W*(\d+)/i.exec(drawn))?.[1];
    if (now && now !== score) fetch(`/score?is=${(score = now)}`, { method: "POST" });
  }, 500);
}
