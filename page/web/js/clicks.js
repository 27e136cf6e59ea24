// The second half of a double click must not press what the first half has just put under the pointer.

const DOUBLE_CLICK = { milliseconds: 500, pixels: 24 };
/** What does something that is more than a look, even if it was there before. */
const WEIGHTY = "#chooser, [data-weighty]";
const CONTROLS = "button, label, a, summary, select";

/** @param {EventTarget | null} target */
function controlAt(target) {
  return target instanceof Element ? target.closest(CONTROLS) : null;
}

/** The event's own count of clicks is not enough, since some phones leave it at 1. */
export function ignoreStrayClicks() {
  /** The last click that counted, and what it pressed. @type {{ event: MouseEvent, control: Element | null } | null} */
  let first = null;

  /** @param {MouseEvent} event */
  const isStray = ({ timeStamp, clientX, clientY, detail, target }) => {
    const isClose =
      first !== null &&
      timeStamp - first.event.timeStamp < DOUBLE_CLICK.milliseconds &&
      Math.hypot(clientX - first.event.clientX, clientY - first.event.clientY) < DOUBLE_CLICK.pixels;
    if (!isClose && detail < 2) return false;
    if (target instanceof Element && target.closest(WEIGHTY)) return true;
    const now = first && controlAt(document.elementFromPoint(first.event.clientX, first.event.clientY));
    return Boolean(first?.control) && now !== first?.control;
  };

  /** @param {MouseEvent} event */
  const filter = (event) => {
    const isByKeyboard = event.type === "click" && event.detail === 0;
    if (isByKeyboard) return;
    if (isStray(event)) {
      event.stopPropagation();
      event.preventDefault();
    } else if (event.type === "click") first = { event, control: controlAt(event.target) };
  };
  window.addEventListener("pointerdown", filter, { capture: true });
  window.addEventListener("click", filter, { capture: true });
}
