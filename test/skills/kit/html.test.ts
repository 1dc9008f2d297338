import t from 'tap';
import { textOfHtml } from '../../../skills/_kit/html.ts';
import { readHtml } from '../../../skills/check-orders/html.ts';

t.test('HTML as text', async (t) => {
  t.equal(textOfHtml('<P>Tom &amp; <b>Zo&euml;</b></P>next<br>line'), '\nTom & Zoë\nnext\nline');
  t.equal(textOfHtml('<title>a &amp; b</title><style>p {}</style><script>a<b</script><!-- c -->d'), 'd');
  t.equal(textOfHtml('plain\ntext, 1 < 2'), 'plain\ntext, 1 < 2');
  t.equal(textOfHtml('takes <an hour\nVehicle: Blue'), 'takes <an hour\nVehicle: Blue');
});

t.test('a mail’s text leaves out what is struck out, however that ends', async (t) => {
  const wordsOf = (html) => readHtml(html).text.match(/\S+/g);
  t.same(wordsOf('a <s>old <del>older</del> old</s>new'), ['a', 'new']);
  t.same(wordsOf('a<p style="text-decoration: line-through">old<p>new'), ['a', 'new']);
  t.same(wordsOf('a <img style="text-decoration: line-through">new <s>old'), ['a', 'new']);
});
