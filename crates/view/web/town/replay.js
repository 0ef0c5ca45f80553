// The page that replays a town.
import { counted, embedded, onClicks, onKeys } from "web/dom.js";
import { comment, goToNextLoss } from "web/town/commentary.js";
import { TownView } from "web/town/draw.js";
import { Panel } from "web/town/panel.js";
import { Timeline } from "web/town/timeline.js";
import { Transport } from "web/transport.js";
import { Viewport } from "web/viewport.js";

const { history, review } = embedded("data");
const timeline = new Timeline(history);
const viewport = new Viewport();
const view = new TownView(viewport, timeline);
const transport = new Transport();
const panel = new Panel((move) => transport.jump(move));

function begin() {
  timeline.accept(review);
  viewport.drawActors = (pen) => view.draw(pen, transport.time);
  transport.onTime = () => {
    const at = Math.floor(transport.time);
    panel.update(timeline, at);
    comment(timeline, at, `A plan of ${counted(timeline.steps.length, "move")}.`);
    viewport.redrawNow();
  };
  transport.onRest = () => view.reveal(transport.goal);
  onClicks({ "next-loss": () => goToNextLoss(timeline, transport) });
  onKeys({ l: () => goToNextLoss(timeline, transport) });
  transport.length = timeline.steps.length;
  transport.takeKeys();
  transport.pace();
  transport.jump(history.fault ? transport.length : 0);
}

begin();
