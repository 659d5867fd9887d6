// Added to simcord's app.js. Each block keeps its names apart from simcord's.

// A new message scrolls into view, and stays there while pictures load, until the visitor scrolls or taps.
{
  const timeline = document.querySelector("#channel-timeline");
  const messages = document.querySelector("#channel-message-list");
  let newest = null;
  let following = true;

  const follow = () => {
    if (messages.lastElementChild !== newest) following = true;
    newest = messages.lastElementChild;
    if (following) timeline.scrollTop = timeline.scrollHeight;
  };
  new MutationObserver(follow).observe(messages, { childList: true });
  const resizes = new ResizeObserver(follow);
  resizes.observe(messages);
  resizes.observe(timeline);
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    timeline.addEventListener(event, () => { following = false; }, { passive: true });
  }
}

// Relative timestamps tick, as Discord's do. simcord draws each of them once.
{
  const units = [["week", 604800], ["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

  setInterval(() => {
    const format = new Intl.RelativeTimeFormat(state.profile.locale, { numeric: "auto" });
    for (const time of document.querySelectorAll('.discord-timestamp[data-style="R"]')) {
      const seconds = (Date.parse(time.dateTime) - Date.now()) / 1000;
      const [unit, length] = units.find(([, length]) => Math.abs(seconds) >= length) ?? units.at(-1);
      const text = format.format(Math.round(seconds / length), unit);
      if (time.textContent !== text) time.textContent = text;
    }
  }, 250);
}
