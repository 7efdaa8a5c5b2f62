import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { fullMenu } from '../menus/menu.ts';
import { currencyOf } from './prices.ts';
import { readMenu } from './read-menu.ts';
import { readRows } from './read-rows.ts';
import { writeMenu } from './write-menu.ts';

const EUR = currencyOf('EUR');
const EMPTY = { items: [], optionGroups: [] };

const read = (file, before = EMPTY, currency = EUR) =>
  readMenu(readRows(Buffer.from(file), currency), before, currency);

function refused(...given) {
  try {
    return { accepted: read(...given) };
  } catch (problem) {
    if (!problem.status) throw problem;
    return problem.extras.errors?.map(({ row, field, message }) => `${row} ${field} ${message}`) ?? problem.status;
  }
}
const faults = (...starts) => starts.map((it) => expect.stringMatching(new RegExp(`^${it}`)));

const EXAMPLE = /```csv\n([^`]*)```/.exec(readFileSync('docs/api.md', 'utf8'))[1];
const MENU = {
  items: [
    {
      id: 'margherita',
      name: 'Margherita',
      price: 950,
      taxBp: 700,
      category: 'Pizza',
      allergens: ['gluten', 'milk'],
      optionGroups: ['size', 'extras'],
    },
    { id: 'lemonade', name: 'Lemonade', price: 300, taxBp: 1900, category: 'Drinks', allergens: [], soldOut: true },
  ],
  optionGroups: [
    {
      id: 'size',
      name: 'Size',
      min: 1,
      max: 1,
      options: [
        { id: 'small', name: 'Small', price: 0 },
        { id: 'large', name: 'Large', price: 350 },
      ],
    },
    {
      id: 'extras',
      name: 'Extras',
      min: 0,
      max: 2,
      options: [{ id: 'egg', name: 'Egg', price: 100, allergens: ['egg'] }],
    },
  ],
};

test("the manual's example gives its menu, and changes nothing the second time", () => {
  expect(read(EXAMPLE)).toEqual(MENU);
  expect(read(EXAMPLE, MENU)).toEqual(MENU);
});

describe('a file as a spreadsheet or a person saves it', () => {
  const clean = 'name,price,description\n"12"" pizza",12.50,"Thin, crisp\nand hot"\nCafé,1234.50,\n';
  const items = [
    { id: '12-pizza', name: '12" pizza', price: 1250, description: 'Thin, crisp\nand hot' },
    { id: 'café', name: 'Café', price: 123_450 },
  ];
  const semicolons = 'name;price;description\n"12"" pizza";12,50 €;"Thin, crisp\nand hot"\nCafé;1.234,50;\n';

  test.each([
    ['nothing unusual', clean],
    ['a byte-order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['semicolons', semicolons],
    ['tabs', semicolons.replaceAll(';', '\t')],
    ['a title', `Menu, name and price\n\n${semicolons}`],
    ['a title in a row of cells', `"Joe's ""best""";;\n;;\n${semicolons}`],
    ['blank rows', `\n${clean.replace('Café', ',,\n\n  \nCafé')},,\n\n`],
    ['other case and spaces in its headings', clean.replace(/.*/, ' NAME , Price (€),Description ')],
    [
      'empty columns around it',
      ',name,price,description,\n,"12"" pizza",12.50,"Thin, crisp\nand hot",\n,Café,1234.50,,',
    ],
    ['what a hand types', 'price, name, description\n12.5, 12" pizza, "Thin, crisp\nand hot" \n"1,234.50", Café'],
  ])('is read the same with %s', (_, file) => expect(read(file).items).toEqual(items));

  test.each([
    ['Windows-1252', Buffer.from(clean, 'latin1')],
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
    ['UTF-16 with no mark', Buffer.from('name,price\nTea,2', 'utf16le')],
  ])('is refused in %s', (_, file) => expect(refused(file)).toEqual(faults('1 file .*"CSV UTF-8"')));
});

test("every fault is listed with the spreadsheet's row, which counts titles and blank rows but no line break in a cell", () => {
  const file = [
    'Winter menu',
    '',
    'Name;Price;Description;Tax;Sold out;Image URL',
    'Soup;4;"Two\nlines"',
    'Rice;1.234',
    '',
    ';4',
    'Tea;;;0.1;maybe;http://example.com/tea.png',
    `${'x'.repeat(201)};99999999`,
    'soup;5',
  ];
  expect(refused(file.join('\r\n')).toSorted()).toEqual(
    faults(
      '10 name is in row 4 too',
      '5 price "1.234" can be read in two ways',
      '7 name is missing',
      '8 imageUrl must be an https URL',
      '8 price is missing',
      '8 soldOut "maybe" is neither',
      '8 tax "0.1" can be read in two ways',
      '9 name has a text of more than 200',
      '9 price is too high',
    ),
  );
});

const WITH_GROUPS = 'type,id,name,price,optionGroups,min,max\n';

test.each([
  ['', ['1 file needs a row with the headings']],
  ['Tea,2\nRice,3', ['1 file needs a row with the headings']],
  ['name,cost\nTea,2', ['1 price is missing from', '1 cost is not a known column']],
  ['name,price ($)\nTea,2', ['1 price is missing from', '1 price \\(\\$\\) is not a known column']],
  ['name,price,Price\nTea,2,3', ['1 price heads two columns']],
  ['name,price\nTea,2,hot', ['2 file has "hot" in a column with no heading']],
  ['name,price\nTea,12,50', ['2 price seems to be cut in two']],
  ['name,price,description\nTea,12,50 €', ['2 price seems to be cut in two']],
  ['name,price\nTea,2\n\n"Rice,3\nSoup,4', ['4 file has a double quote out of place']],
  ['name,price\n"Rice,3\n"Soup",4', ['2 file has a double quote out of place']],
  ['name,price\nTea,2\nRice,3\nTotal,5\n', ['4 name seems to head a sum']],
  ['Cake,2\nname,price\nTea,2', ['1 file has a name and a price above the headings']],
  ['id,name,price\na,Tea,2\na,Rice,3\nb c,Soup,4', ['3 id is on the menu twice', '4 id must be 1 to 128']],
  [`${WITH_GROUPS}drink,,Tea,2`, ['2 type "drink" is not dish']],
  [`${WITH_GROUPS}dish,,Tea,2,Size,1`, ['2 optionGroups names "Size", which is not', '2 min must be empty']],
  [`${WITH_GROUPS}option,,Small,0`, ["2 optionGroups must name the option's one group"]],
  [`${WITH_GROUPS}group,,Size,,,0,1`, ['2 name is a group with no options']],
  [`${WITH_GROUPS}group,,Size,,,2,1\noption,,Small,0`, ['2 min is more than max']],
  [`${WITH_GROUPS}group,,Size,,,1\noption,,Small`, ['2 max is missing', '3 price is missing']],
  [
    `${WITH_GROUPS}dish,,Tea,2,size\ngroup,a,Size,,,1,1\noption,,S,0\ngroup,b,Size,,,1,1\noption,,S,0`,
    ['2 optionGroups names "size", as several groups are called'],
  ],
])('%j is refused', (file, expected) => expect(refused(file)).toEqual(faults(...expected)));

describe('over a menu that the store has', () => {
  const before = { ...MENU, items: MENU.items.map((item, index) => ({ ...item, id: `dish-${index}` })) };
  const [pizza, lemonade] = before.items;

  test('names and prices alone keep the IDs, the groups and all that the file has no column for', () => {
    expect(read('name,price\nTea,2\n MARGHERITA ,11', before)).toEqual({
      items: [
        { id: 'tea', name: 'Tea', price: 200 },
        { ...pizza, name: 'MARGHERITA', price: 1100 },
      ],
      optionGroups: MENU.optionGroups,
    });
  });

  test('an empty cell clears its field, and leaves allergens not declared', () => {
    const file = 'name,price,allergens,tax,soldOut,optionGroups\nMargherita,9.50,None,,,\nLemonade,3,,19,,Size';
    expect(read(file, before).items).toEqual([
      { ...pizza, allergens: [], taxBp: undefined, optionGroups: undefined },
      { ...lemonade, allergens: undefined, soldOut: undefined, optionGroups: ['size'] },
    ]);
  });

  test('an ID renames its dish, and a new dish takes the ID of no other', () => {
    const { items } = read('id,name,price\n,Margherita,8\ndish-0,Marinara,9\n,Dish 1,1\n,김치 찌개,1\n,🍕,1', before);
    expect(items.map(({ id }) => id)).toEqual(['margherita', 'dish-0', 'dish-1-2', '김치-찌개', 'item']);
  });

  test('dishes of one name are told apart by category, and never by guessing', () => {
    const twins = { items: [pizza, { ...lemonade, name: 'Margherita' }], optionGroups: MENU.optionGroups };
    const { items } = read('name,price,category\nMargherita,7,Drinks\nMargherita,9,Pizza', twins);
    expect(items.map(({ id }) => id)).toEqual(['dish-1', 'dish-0']);
    expect(refused('name,price\nMargherita,7', twins)).toEqual(faults('2 id is needed'));
  });

  test('a file with no dishes, or without a group that a dish keeps, is refused', () => {
    expect(refused('name,price\n', before)).toEqual(faults('2 file has no dishes'));
    expect(refused('type,name,price\ndish,Margherita,9', before)).toEqual(faults('2 optionGroups names size'));
  });
});

test('a file is refused if it has too many rows, or if its menu would not fit as JSON', () => {
  expect(refused(`name,price\n${'a,1\n'.repeat(500_000)}`)).toBe(413);
  const rows = Array.from({ length: 400 }, (_, n) => `Dish ${n},1,${'\u0001'.repeat(1000)}`);
  expect(refused(`name,price,description\n${rows.join('\n')}`)).toBe(413);
});

describe('an export', () => {
  const PIECES = [
    ...`=+-@'",;|\t\n ＝\\/e07`.split(''),
    'none',
    'name',
    'price',
    'dish',
    '50',
    '김치',
    '🍕',
    'e\u0301',
    '\ufeff',
    '\u2028',
  ];
  const textOf = (pieces) =>
    fc
      .string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength: 6 })
      .map((it) => it.trim())
      .filter(Boolean);
  const id = textOf(PIECES.filter((it) => !/[\s/\\]/.test(it)));
  const price = fc.oneof(fc.nat(20_000), fc.nat(1_000_000_000));
  const withIds = (entry, more) => fc.uniqueArray(entry, { selector: (it) => it.id, maxLength: 4, ...more });

  /** `unset` has the values that mean the same as none, which a cell cannot tell apart. */
  function menus(text, unset) {
    const entry = (optional) =>
      fc.record(
        {
          id,
          name: text,
          price,
          allergens: fc.oneof(fc.array(text, { maxLength: 3 }), ...(unset ? [fc.constant(null)] : [])),
          soldOut: fc.boolean(),
          ...optional,
        },
        { requiredKeys: ['id', 'name', 'price'] },
      );
    const group = fc.record({
      id,
      name: text,
      min: fc.nat(1),
      max: fc.integer({ min: 1, max: 5 }),
      options: withIds(entry(), { minLength: 1 }),
    });
    const words = unset ? fc.oneof(text, fc.constant('')) : text;
    const dishOf = (groupIds) =>
      entry({
        category: words,
        description: words,
        imageUrl: fc.constantFrom('/a.svg', 'https://example.com/a,b;c.png?d="e"'),
        taxBp: fc.nat(10_000),
        ...(groupIds.length > 0 && { optionGroups: fc.shuffledSubarray(groupIds, { minLength: unset ? 0 : 1 }) }),
      });
    return withIds(group)
      .chain((optionGroups) =>
        withIds(dishOf(optionGroups.map((it) => it.id))).map(
          (items) => fullMenu.safeParse({ items, optionGroups }).data,
        ),
      )
      .filter(Boolean);
  }
  const currencies = fc.constantFrom(...['KRW', 'EUR', 'KWD'].map(currencyOf));
  const check = (menu, holds) => fc.assert(fc.property(menu, currencies, holds), { seed: 15, numRuns: 150 });

  test('gives the same menu in an empty store, and has no cell that a spreadsheet would run', () => {
    check(menus(textOf(PIECES)), (menu, currency) => {
      const file = writeMenu(menu, currency);
      expect(read(file, EMPTY, currency)).toEqual(menu);
      expect(
        parse(file, { bom: true })
          .flat()
          .filter((cell) => /^\s*[=+\-@＝]/.test(cell)),
      ).toEqual([]);
    });
  });

  test('changes nothing in its own store', () => {
    check(menus(textOf([...PIECES, '\r', '\r\n']), true), (menu, currency) => {
      expect(read(writeMenu(menu, currency), menu, currency)).toEqual(menu);
    });
  });

  test('begins with a byte-order mark, and keeps as text what a spreadsheet would change', () => {
    const items = [{ id: '007', name: '=1+1', price: 1250, category: '1/2', description: "'Nduja", allergens: [] }];
    expect(writeMenu({ items }, EUR)).toBe(
      '\ufefftype,id,name,price,tax,category,description,imageUrl,allergens,soldOut,optionGroups,min,max\r\n' +
        "dish,'007,'=1+1,12.50,,'1/2,'Nduja,,none,,,,\r\n",
    );
  });
});
