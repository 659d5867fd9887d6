// Added to simcord's app.js. Each block keeps its names apart from simcord's.

// The newest message stays in view, until the visitor scrolls. When it grows, the page scrolls in the same moment:
// simcord would do so a frame later, and a key would move under the finger.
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
  new MutationObserver(follow).observe(messages, { childList: true, subtree: true });
  const resizes = new ResizeObserver(follow);
  resizes.observe(messages);
  resizes.observe(timeline);
  for (const event of ["wheel", "pointerdown", "keydown"]) {
    timeline.addEventListener(event, ({ target }) => {
      if (event === "wheel" || !target.closest(".component-button")) following = false;
    }, { passive: true });
  }
}

// The page does not look for news while a tap is under way. simcord drops other taps until that one is answered,
// so keys that were redrawn sooner would look ready, and not be.
{
  const { beginAction, endAction } = session;
  session.beginAction = (changesContext) => { session.pause(); beginAction(changesContext); };
  session.endAction = (isRejected) => { endAction(isRejected); session.resume(); };
}

// Relative timestamps tick, as Discord's do on a computer. simcord draws each of them once.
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
