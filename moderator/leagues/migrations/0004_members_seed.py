from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("leagues", "0003_wishes_and_open_titles")]

    operations = [migrations.RenameField("member", "rung", "seed")]
