// This script reports what a reader could not read in each frame of the page.

// lines returns a box for each line of each text.
function lines(doc) {
	const found = [];
	const texts = doc.createTreeWalker(doc.body, NodeFilter.SHOW_TEXT);
	while (texts.nextNode()) {
		const node = texts.currentNode;
		if (!node.data.trim()) continue;
		const range = doc.createRange();
		range.selectNodeContents(node);
		for (const box of range.getClientRects()) {
			if (box.width > 0) found.push({text: node.data.trim(), box, node});
		}
	}
	return found;
}

const outside = (a, b) => a.left < b.left - 1 || a.right > b.right + 1 || a.top < b.top - 1 || a.bottom > b.bottom + 1;

// A line's box has blank space above and below its letters, which may overlap.
const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;

function faults(doc) {
	const found = [];
	const page = {left: 0, right: doc.documentElement.clientWidth, top: -Infinity, bottom: Infinity};
	const all = lines(doc).sort((a, b) => a.box.top - b.box.top);
	all.forEach(({text, box, node}, i) => {
		const holder = node.parentElement.closest("svg, .tiles > div, td, th");
		if (outside(box, page) || holder && outside(box, holder.getBoundingClientRect())) found.push("clipped: " + text);
		if (Math.min(box.height, box.width * 3) < 9) found.push("tiny: " + text);
		for (let j = i + 1; j < all.length && all[j].box.top < box.bottom; j++) {
			if (all[j].node !== node && overlap(box, all[j].box)) found.push("overlapping: " + text + " and " + all[j].text);
		}
	});
	for (const cell of doc.querySelectorAll("td.figure, div.figure")) {
		const node = [...cell.childNodes].find(child => child.nodeType === Node.TEXT_NODE);
		const number = node?.data.match(/^\S+/);
		if (!number) continue;
		const range = doc.createRange();
		range.setStart(node, 0);
		range.setEnd(node, number[0].length);
		if (range.getClientRects().length > 1) found.push("broken: " + number[0]);
	}
	return found;
}

addEventListener("load", () => {
	const layouts = {};
	for (const frame of document.querySelectorAll("iframe")) {
		const doc = frame.contentDocument;
		layouts[frame.name] = {
			Faults: faults(doc).slice(0, 10),
			Texts: lines(doc).length,
			Injected: doc.querySelectorAll("i").length,
		};
	}
	document.body.replaceChildren();
	document.body.dataset.layouts = JSON.stringify(layouts);
});
