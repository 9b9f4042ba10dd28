// The page's scripts are joined into one, so each may use what another declares at its top level.
import fs from "node:fs";

import js from "@eslint/js";
import globals from "globals";

const folder = "libnetdisc/export/report/page";
const scripts = fs.readdirSync(folder).filter(name => name.endsWith(".js")).map(name => {
	const text = fs.readFileSync(`${folder}/${name}`, "utf8");
	const declarations = [...text.matchAll(/^(?:function|class|const|let) (\w+|[[{].*?[\]}])/gm)];

	return {
		path: `${folder}/${name}`,
		declared: declarations.flatMap(match => match[1].match(/\w+/g)),
		words: new Set(text.match(/\w+/g)),
	};
});

function settingsFor(script) {
	const others = scripts.filter(other => other !== script);
	const exported = script.declared.filter(name => others.some(other => other.words.has(name)));
	const imported = others.flatMap(other => other.declared).map(name => [name, "readonly"]);

	return {
		files: [script.path],
		languageOptions: {
			ecmaVersion: 2022,
			sourceType: "script",
			globals: { ...globals.browser, ...Object.fromEntries(imported) },
		},
		rules: { "no-unused-vars": ["error", { varsIgnorePattern: `^(${exported.join("|")})$` }] },
	};
}

export default [
	js.configs.recommended,
	{
		rules: {
			"eqeqeq": "error",
			"max-len": ["error", { code: 120, tabWidth: 4 }],
			"no-eval": "error",
			"no-implied-eval": "error",
			"no-new-func": "error",
			"no-restricted-properties": ["error",
				...["innerHTML", "outerHTML", "insertAdjacentHTML", "write", "createContextualFragment"]
					.map(property => ({ property, message: "Text from the fabric must stay text." }))],
			"no-shadow": "error",
			"no-var": "error",
			"prefer-const": "error",
			"semi": "error",
		},
	},
	...scripts.map(settingsFor),
];
