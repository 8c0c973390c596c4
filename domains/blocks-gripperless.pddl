; The blocks world without a hand: one action takes a block all the way.
(define (domain blocks-gripperless)
  (:requirements :strips :typing :equality :negative-preconditions)
  (:types place - object block - place)
  (:constants table - place)
  (:predicates (on ?x - block ?y - place) (clear ?x - place))

  (:action move-to-block
    :parameters (?x - block ?from - place ?to - block)
    :precondition (and (on ?x ?from) (clear ?x) (clear ?to) (not (= ?x ?to)))
    :effect (and (on ?x ?to) (clear ?from) (not (on ?x ?from)) (not (clear ?to))))

  (:action move-to-table
    :parameters (?x ?from - block)
    :precondition (and (on ?x ?from) (clear ?x))
    :effect (and (on ?x table) (clear ?from) (not (on ?x ?from)))))
