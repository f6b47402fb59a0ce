/** What lesson/payload.py sends. */

import type { ScoresData } from "../board/data";
import type { Thresholds } from "../board/thresholds";
import type { ExerciseData } from "../exercise/exercise";
import type { Translate, Words } from "../shared/words";
import type { Work } from "./work";

export interface LessonData {
  words: Words;
  board: ScoresData;
  tenPeople: [actual: number, predicted: number][];
  marks: number[];
  predictedMarks: number[];
  exercise: ExerciseData;
  /** Empty in a classroom, whose server hands them out. */
  modelAnswers: Record<string, string>;
}

/** What every widget is made from. */
export interface Lesson {
  data: LessonData;
  work: Work;
  tr: Translate;
  screening: Thresholds;
}

export function readData<T>(): T {
  return JSON.parse(document.getElementById("fc-data")?.textContent ?? "");
}
