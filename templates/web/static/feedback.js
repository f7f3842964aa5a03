// The feedback page shows what was typed in this browser and came too late to be saved.

import { leftovers, savedAtLoad, showLeftovers } from "./drafts.js";

const show = () => showLeftovers(leftovers(savedAtLoad()), show);
show();
