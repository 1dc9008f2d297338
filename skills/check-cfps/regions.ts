import { countriesOf, countryCode } from './countries.ts';
import type { Listing } from './state.ts';
import { wordsOf } from './words.ts';

interface Place {
  code?: string;
  words: string;
}

export function placeOf({ city, country }: Listing): Place {
  return {
    // Without brackets, "Paris, France" and "Singapore" arrive as the city. "Denver, CO" is not Colombia.
    code: countryCode(country || (/[^,]{4,}$/.exec(city)?.[0].trim() ?? '')),
    words: ` ${wordsOf(`${city} ${country}`)} `,
  };
}

function named(name: string): (place: Place) => boolean {
  const codes = countriesOf(name);
  const words = ` ${wordsOf(name)} `;
  // Going by the country where it is known keeps New Mexico out of Mexico.
  return (place) => (codes && place.code ? codes.includes(place.code) : place.words.includes(words));
}

/** A region is a continent, a country, a city, or a city and where it is: "London, UK", "Portland, ME". */
export function inRegion(region: string): (place: Place) => boolean {
  const parts = region.split(/[,()]/).filter((part) => wordsOf(part));
  const tests = parts.map((part) => named(part.trim()));
  const spelledOut = ` ${wordsOf(region)} `;
  return (place) =>
    tests.every((test) => test(place)) || (parts.length > 1 && place.words.includes(spelledOut));
}
