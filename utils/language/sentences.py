"""The sentences of lessons 12 and 13. A model wrote them, and the lessons report them all."""

# Two choices of two words each. In the first three groups, first goes with first.
SURVEY = {
    "grammar": (
        "The key/keys is/are on the table.",
        "This/these book/books fell down.",
        "He/they was/were late again.",
        "She ate a/an pear/apple.",
        "I/she hurt myself/herself.",
        "Yesterday/tomorrow we went/go home.",
        "The dog/dogs has/have run away.",
        "We saw one/two bird/birds.",
        "It is either/neither hot or/nor cold.",
    ),
    "facts": (
        "Paris/Rome is the capital of France/Italy.",
        "In Spain/Germany they speak Spanish/German.",
        "The grass/sky is green/blue.",
        "Monday/Friday comes before Tuesday/Saturday.",
        "Shakespeare/Mozart wrote many plays/operas.",
        "The Nile/Thames flows through Egypt/England.",
        "Cows/chickens give us milk/eggs.",
        "Winter/summer days are cold/hot.",
        "A triangle/square has three/four sides.",
    ),
    "meaning": (
        "The boy/girl said that he/she was tired.",
        "I drank/ate some water/bread.",
        "Birds/fish can fly/swim.",
        "She drove/flew the car/plane.",
        "We read/sang a book/song.",
        "The doctor/teacher works at a hospital/school.",
        "He won/lost and felt happy/sad.",
        "You see/hear with your eyes/ears.",
        "The king/queen loved his/her people.",
    ),
    "unrelated": (
        "The red/blue car turned left/right.",
        "On Monday/Tuesday I had tea/coffee.",
        "My aunt/uncle has a cat/dog.",
        "The old/new house has two/three doors.",
        "We walked/ran to the shop/park.",
        "He/she bought some apples/bananas.",
        "A tall/short man sat/stood there.",
        "In May/June we went north/south.",
        "The box of key/keys is/are on the table.",
    ),
}

# Ten words each, and each word is one token.
TO_SHUFFLE = (
    "the old dog chased a black cat across our garden",
    "my sister bought fresh bread from the village market today",
    "heavy rain kept all the children inside until late evening",
    "she wrote a long letter to her friend in paris",
    "the train left london before we could find our seats",
    "two young doctors opened a small clinic near the river",
)

# For lesson 13 to test its heads on. They were written before any of them was run.
HELD_OUT = {
    "number": (
        "The dog/dogs behind the fence has/have barked all night.",
        "My friend/friends from school was/were late.",
        "The child/children in the garden is/are hungry.",
        "The book/books that I bought was/were cheap.",
        "Our teacher/teachers often speaks/speak French.",
        "The road/roads to the villages is/are closed.",
        "The man/men who called yesterday does/do not know.",
        "The price/prices of bread rises/rise every year.",
    ),
    "pronoun": (
        "The king/queen knew that he/she had lost.",
        "My uncle/aunt smiled because he/she was happy.",
        "John/Mary promised that he/she would come.",
        "The man/woman forgot his/her umbrella.",
        "When the actor/actress arrived, he/she sat down.",
        "I called my brother/sister and thanked him/her.",
        "The father/mother hurt himself/herself badly.",
        "Our son/daughter thinks that he/she can fly.",
    ),
}
