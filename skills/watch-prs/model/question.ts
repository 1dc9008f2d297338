/** One use of the model: what is sent, and what is made of the reply. */
export interface Question<Input, Answer> {
  instructions: string;
  /** All that leaves the machine. `clean` hides secrets, and cuts text to so many characters. */
  fields(input: Input, clean: (text: string, mostLetters: number) => string): object;
  /** Throws, with the reason as a clause, if the reply is of no use. */
  read(reply: string, input: Input): Answer;
}
