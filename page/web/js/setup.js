// The dialog for a new game.

import { call, explain } from "./api.js";
import { thumbnail } from "./board.js";
import { byId, fill, heading, make } from "./dom.js";
import { checkNumbers, drawOptions, markProblem } from "./options.js";
import { SeatField } from "./seats.js";
import { HUMAN, Session } from "./session.js";
import { joinVariant, lookUp, nameOf } from "./variant.js";

export class Setup {
  #dialog = byId("setup", HTMLDialogElement);
  #people = /** @type {RadioNodeList} */ (byId("setup-form", HTMLFormElement).elements.namedItem("people"));
  #seats = [new SeatField("white"), new SeatField("black")];
  /** @type {() => Map<string, string>} */
  #readChanges = () => new Map();
  #checking = new AbortController();

  /**
   * @param {Catalogue} catalogue
   * @param {(session: Session) => void} begin
   */
  constructor(catalogue, begin) {
    this.catalogue = catalogue;
    this.listing = catalogue.games[0];
    fill(byId("seats"), ...this.#seats.map((seat) => seat.element));
    byId("sides").onchange = () => this.#showSeats();
    byId("seats").onchange = () => this.#showSeats();
    byId("options").oninput = () => this.#check();
    byId("reset-options").onclick = () => this.#choose(this.listing, new Map());
    byId("setup-form").onsubmit = async (event) => {
      event.preventDefault();
      const rules = await this.#check();
      if (!rules) return;
      const [white, black] = this.#seats.map((seat) => (seat.element.hidden ? HUMAN : seat.agent));
      begin(new Session(rules, { white, black }));
      this.#dialog.close();
    };
  }

  /**
   * Opens with the choices of the game on show.
   * @param {Session} session
   */
  open(session) {
    if (byId("games").childElementCount === 0)
      fill(byId("games"), ...this.catalogue.games.map((listing) => this.#card(listing)));
    byId("games").hidden = this.catalogue.games.length === 1;
    const { listing, changes } = lookUp(this.catalogue, session.rules.variant);
    const agents = this.#seats.map(({ side }) => (session.seat(side) ? session.names[side] : undefined));
    if (!session.isReview) {
      this.#people.value = this.#seats.flatMap(({ side }) => (session.isHuman(side) ? [side] : [])).join(" ");
    }
    this.#seats.forEach((seat, index) =>
      seat.open(session.rules.opponents, agents[index] ?? agents[1 - index]),
    );
    byId("rule-options", HTMLDetailsElement).open = changes.size > 0;
    this.#showSeats();
    this.#choose(listing, changes);
    this.#dialog.showModal();
    byId("games").querySelector(":checked")?.parentElement?.scrollIntoView({ block: "nearest" });
    byId("start").focus();
  }

  /** @param {Listing} listing */
  #card(listing) {
    const choose = () =>
      this.#choose(listing, listing.game === this.listing.game ? this.#readChanges() : new Map());
    const radio = make("input", { type: "radio", name: "game", change: choose });
    const mode = make("small", {}, heading(listing.mode));
    return make(
      "label",
      { class: "game" },
      radio,
      thumbnail(listing.view),
      make("b", {}, nameOf(listing.game)),
      mode,
    );
  }

  /**
   * @param {Listing} listing
   * @param {Map<string, string>} changes
   */
  #choose(listing, changes) {
    this.listing = listing;
    byId("games").querySelectorAll("input")[this.catalogue.games.indexOf(listing)].checked = true;
    byId("summary").textContent = listing.summary;
    this.#readChanges = drawOptions(byId("options"), listing, changes);
    this.#check();
  }

  #showSeats() {
    for (const { side, element, title } of this.#seats) {
      element.hidden = this.#people.value.includes(side);
      title.textContent = this.#people.value ? "Opponent" : heading(side);
    }
    const seated = this.#seats.filter(({ element }) => !element.hidden);
    byId("stand-in").textContent = seated.map((seat) => seat.standIn).find(Boolean) ?? "";
  }

  /**
   * Asks the server about the variant in the form.
   * @returns {Promise<Rules | null>} `null` if it is refused, or if the form has changed since.
   */
  async #check() {
    this.#checking.abort();
    const { signal } = (this.#checking = new AbortController());
    const settings = this.#readChanges();
    byId("change-count").textContent = settings.size ? `${settings.size} changed` : "";
    if (this.listing.mode_option) settings.set(this.listing.mode_option, this.listing.mode);
    this.#dialog.ariaBusy = "true";
    let [rules, problem] = [/** @type {Rules | null} */ (null), ""];
    try {
      checkNumbers(byId("options"));
      rules = await call("variant", { variant: joinVariant(this.listing.game, settings) }, signal);
    } catch (error) {
      problem = explain(error);
    }
    if (signal.aborted) return null;
    for (const seat of this.#seats) if (rules) seat.offer(rules.opponents);
    this.#showSeats();
    byId("setup-aim").textContent = (rules?.frame ?? this.listing).view.aim;
    byId("variant").textContent = rules?.variant ?? "";
    byId("setup-problem").textContent = markProblem(byId("options"), problem);
    this.#dialog.ariaBusy = "false";
    return rules;
  }
}
