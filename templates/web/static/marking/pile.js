// The answers to one question and their marks, as the server last told them. Nothing here touches the page.

const NO_MARK = { own: "", remarks: [], comment: "" };

export const gist = ({ own, remarks, comment }) =>
  JSON.stringify([own, [...remarks].sort((a, b) => a - b), comment]);

export class Pile {
  since = 0; // the length of the log that this is up to date with
  rubric = [];
  marks = {};

  constructor({ answers, news }) {
    this.answers = answers;
    this.update(news);
    // Equal answers that have different marks already are kept apart.
    const together = new Map();
    for (const answer of answers) {
      const kind = `${answer.group} ${gist(this.markOf(answer) ?? NO_MARK)}`;
      if (!together.has(kind)) together.set(kind, []);
      together.get(kind).push(answer);
    }
    // The order goes by the answer, so that a place in the class list gives no name away.
    this.groups = [...together.values()].sort((a, b) => a[0].isBlank - b[0].isBlank || (a[0].seen < b[0].seen ? -1 : 1));
  }

  update(news) {
    if (!news.marks || news.since < this.since) return;
    this.marks = news.isWhole ? news.marks : { ...this.marks, ...news.marks };
    [this.since, this.rubric] = [news.since, news.rubric];
  }

  // A mark that was given for another answer than this one does not count.
  markOf(answer) {
    const mark = this.marks[answer.who];
    return mark?.seen === answer.seen ? mark : null;
  }

  isDone = (answer) => answer.isBlank || Boolean(this.markOf(answer));

  versions = (group) => group.map((answer) => this.markOf(answer)?.version ?? 0);

  // A change to a group starts from its mark, and from the versions that the marker saw.
  startDraft(group) {
    const shown = this.markOf(group[0]) ?? NO_MARK;
    // Where a colleague has marked one of them apart, the marker has not seen that mark.
    const versions = group.map(this.markOf, this).map((mark) => (mark && gist(mark) === gist(shown) ? mark.version : 0));
    return { own: shown.own, remarks: [...shown.remarks], comment: shown.comment, versions };
  }

  // The first group after this one, going round, that needs a mark. One that a colleague has open comes last.
  nextWaiting(group, taken) {
    const place = this.groups.indexOf(group) + 1;
    const inTurn = [...this.groups.slice(place), ...this.groups.slice(0, place)];
    const waiting = inTurn.filter((other) => !other.every(this.isDone));
    return waiting.find((other) => !taken.includes(other[0].who)) ?? waiting[0];
  }

  // Returns the first of the groups that it has become.
  split(group) {
    const singles = group.map((answer) => [answer]);
    this.groups.splice(this.groups.indexOf(group), 1, ...singles);
    return singles[0];
  }

  // What a draft adds up to. The server does the same sum exactly.
  points({ own, remarks }, most) {
    const lines = this.rubric.filter((line) => remarks.includes(line.number));
    const sum = lines.reduce((sum, line) => sum + line.value, Number(own.replace(",", ".")));
    return Math.round(100 * Math.min(Math.max(sum, 0), most)) / 100;
  }
}
