<form method="post" action="/notes" enctype="multipart/form-data">
    <input type="hidden" name="token" value="<?= $token ?>">
    <label>A new note <textarea name="text" required></textarea></label>
    <label>With a file <input type="file" name="file"></label>
    <button>Add</button>
</form>
<?php foreach ($notes as $note): ?>
<article>
    <p><?= htmlspecialchars($note['text']) ?></p>
<?php if ($note['file_name'] !== null): ?>
    <a href="/notes/<?= $note['id'] ?>/file"><?= htmlspecialchars($note['file_name']) ?></a>
<?php endif ?>
</article>
<?php endforeach ?>
