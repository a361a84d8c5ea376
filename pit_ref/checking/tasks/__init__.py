"""What can be checked. A task gives its puzzles, its truth and its comparison, and no more."""

from pit_ref.checking.tasks.conversions import CpdagTask, ExtensionTask
from pit_ref.checking.tasks.separation import SeparationTask
from pit_ref.checking.tasks.task import Task
from pit_ref.checking.tasks.with_data import DataTask
from pit_ref.checking.tasks.with_hidden import PagTask
from pit_ref.checking.tasks.with_knowledge import KnowledgeTask

TASKS = {
    task.name: task
    for task in (
        Task(),
        KnowledgeTask(),
        PagTask(),
        DataTask(),
        CpdagTask(),
        ExtensionTask(),
        SeparationTask(),
    )
}
