// Shrink a slide that is too full, so that nothing falls off the screen. A lab gives up height instead.
function fitSlide() {
  const slide = document.querySelector(".reveal .slides section.present:not(.stack)");
  if (!slide) return;
  const lab = slide.querySelector("iframe.lab"), overflow = () => slide.scrollHeight - 720;
  if (lab && overflow() > 0) lab.style.height = `${Math.max(460, lab.offsetHeight - overflow() - 8)}px`;
  for (const table of slide.querySelectorAll("table")) {
    const room = slide.querySelector("h1, h2").offsetWidth;
    if (!table.style.zoom && table.offsetWidth > room) table.style.zoom = room / table.offsetWidth;
  }
  for (let zoom = 0.95; overflow() > 0 && zoom > 0.5; zoom -= 0.05) {
    for (const part of slide.querySelectorAll(":scope > :not(h1, h2)")) part.style.zoom = zoom;
  }
}

addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  fitSlide();
  document.querySelector(".reveal").addEventListener("slidechanged", fitSlide);
  addEventListener("toggle", fitSlide, true); // An answer has been unfolded.
});
