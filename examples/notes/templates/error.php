<p><a href="/">Back to the notes</a></p>
